"""gpt2_peer.py PROMPT TOKENS THREADS...: times transformers' distilgpt2 in float16.

It prints the version of transformers, and then the tokens a second on each number of threads.

As in tools/gpt2, the time starts at the first new token. The loop is bare, since `generate` adds costs of its own.
"""

import sys
import time

import torch
import transformers
from transformers import AutoTokenizer, DynamicCache, GPT2LMHeadModel
from transformers.pytorch_utils import Conv1D

MODEL = "distilbert/distilgpt2"


def tokens_a_second(model: GPT2LMHeadModel, tokens: torch.Tensor, count: int) -> float:
    cache = DynamicCache()
    times = []
    for _ in range(count):
        tokens = model(tokens, cache).logits[:, -1:].argmax(-1)
        times.append(time.perf_counter())
    assert cache.get_seq_length() >= count, "the cache was not used"
    return (count - 1) / (times[-1] - times[0])


def main(prompt: str, count: int, thread_counts: list[int]) -> None:
    torch.set_grad_enabled(False)
    tokens = AutoTokenizer.from_pretrained(MODEL)(prompt, return_tensors="pt").input_ids
    model = GPT2LMHeadModel.from_pretrained(MODEL, dtype=torch.float16)
    # The example stores a row for each output. That is the layout for which PyTorch has a fast float16 kernel, too.
    for module in model.modules():
        if isinstance(module, Conv1D):
            module.weight.data = module.weight.t().contiguous().t()
    print(transformers.__version__)
    for threads in thread_counts:
        torch.set_num_threads(threads)
        with torch.inference_mode():
            print(max(tokens_a_second(model, tokens, count) for _ in range(3)))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), [int(threads) for threads in sys.argv[3:]])
