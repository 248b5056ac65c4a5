"""front_end.py gpt2|llama [OPTIONS] PROMPT: the part of tools/gpt2 and tools/llama that works on text."""

import argparse
import functools
import io
import os
import signal
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from chat_template import as_chat
from model_files import Refusal, about, find_model, load_tokenizer
from tokenizers import CompiledTokenizer

ROOT = Path(__file__).resolve().parents[2]
DEFAULTS = {
    "gpt2": {"model": "distilbert/distilgpt2", "dtype": "float16", "batch": "all"},
    "llama": {"model": "HuggingFaceTB/SmolLM2-135M-Instruct", "dtype": "bfloat16", "batch": "512"},
}
DESCRIPTION = """Continues a prompt with a language model. Every step is correctly rounded, so neither the text nor the
hash of the logits depends on --device, --threads, --isa or --batch."""


def count(word: str) -> int:
    if int(word) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(word)


def count_or_all(word: str) -> int:
    return sys.maxsize if word == "all" else count(word)


def parse_options(architecture: str, words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog=f"tools/{architecture}", description=DESCRIPTION)
    add = parser.add_argument
    add("prompt", help="the text to continue, or with --chat to answer")
    add("--model", help="a folder, or a name at Hugging Face (default: %(default)s)")
    add("--dtype", help="float16 (also half16) or bfloat16, in any usual spelling (default: %(default)s)")
    add("-n", "--tokens", type=count, metavar="N", help="how many to generate at most (default: 32; with --chat, 256)")
    add("--chat", action="store_true", help="puts the prompt in the model's chat template, and prints the answer")
    add("--temperature", type=float, metavar="T", help="0 takes the likeliest token (default: 0; 1 with the next two)")
    add("--top-p", type=float, metavar="P", help="samples among the likeliest tokens that add up to P (default: 1)")
    add("--seed", type=int, metavar="N", help="for sampling (default: 0)")
    add("--device", type=str.lower, choices=["cpu", "gpu"], default="cpu", help="(default: cpu)")
    add("--threads", type=count, metavar="N", help="(default: OMP_NUM_THREADS, or one for each CPU)")
    add("--isa", type=str.lower, choices=["best", "scalar", "avx2", "avx512", "neon"], default="best")
    add("--batch", type=count_or_all, metavar="N", help="feeds the prompt N tokens at a time (default: %(default)s)")
    add("--no-prompt-logits", action="store_true", help="computes only the logits that choose a token")
    add("--save-logits", metavar="FILE", help="writes the logits as raw float32, a row for each position")
    add("--program", help="a build of half16_generate to run, in place of the one that this command makes")
    parser.set_defaults(**DEFAULTS[architecture])
    options = parser.parse_args(words)
    if options.threads and options.threads > 1024:  # OpenMP's runtime crashes on absurd counts.
        parser.error("argument --threads: must be at most 1024")
    if any("\ud800" <= character <= "\udfff" for character in options.prompt):  # Python's stand-ins for stray bytes.
        parser.error("the prompt is not valid UTF-8")
    if options.temperature is None:
        options.temperature = 0 if options.top_p is None and options.seed is None else 1
    return options


def program_arguments(options: argparse.Namespace) -> list[str]:
    """Those that follow the folder."""
    values = [options.dtype, options.isa, options.batch, options.tokens or (256 if options.chat else 32)]
    values += [options.temperature, 1 if options.top_p is None else options.top_p, options.seed or 0]
    values += ["last" if options.no_prompt_logits else "all"]
    return [str(value) for value in values] + ([] if options.save_logits is None else [options.save_logits])


@functools.cache
def build(device: str) -> Path:
    target = "half16_generate_gpu" if device == "gpu" else "half16_generate"
    if subprocess.run([ROOT / "tools/build", "demo", target], check=False).returncode != 0:
        raise Refusal("the build failed" + ("; --device gpu needs nvcc on the PATH" if device == "gpu" else ""))
    return ROOT / "build/demo/examples/language_model" / target


def print_text(prompt: str, prompt_tokens: list[int], lines: Iterable[str], tokenizer: CompiledTokenizer) -> None:
    """Prints the text as its tokens come, up to an empty line. A character may take several tokens.

    The new tokens are decoded after the prompt's, because a decoder treats the start of a text differently: Metaspace
    drops the space there. The prompt itself is shown as it was typed.
    """
    tokens, text, shown = list(prompt_tokens), "", 0
    prompt_length = len(tokenizer.decode(tokens))
    for line in lines:
        if not line.strip():
            break
        tokens.append(int(line))
        text = prompt + tokenizer.decode(tokens)[prompt_length:]
        complete = text.rstrip("\N{REPLACEMENT CHARACTER}")
        print(complete[shown:], end="", flush=True)
        shown = max(shown, len(complete))  # Byte fallback hides a whole run of bytes until its last is complete.
    if len(tokens) > len(prompt_tokens):
        print(text[shown:], end="\n\n")


def exit_unless_it_succeeded(status: int) -> None:
    if status < 0:
        raise Refusal(f"the model was stopped: {signal.strsignal(-status)}")
    if status != 0:
        sys.exit(status)  # The program has said why.


def main(architecture: str, words: list[str]) -> None:
    options = parse_options(architecture, words)

    def command(folder: Path) -> list[str | Path]:
        return [options.program or build(options.device), architecture, folder]

    def check_settings(folder: Path) -> None:
        exit_unless_it_succeeded(subprocess.call(command(folder)))

    folder = find_model(options.model, options.chat, check_settings)
    tokenizer = load_tokenizer(folder)
    text = as_chat(folder, options.prompt) if options.chat else options.prompt
    with about("the tokenizer cannot encode the prompt"):
        # A template writes its own special tokens.
        prompt = tokenizer.encode(text, add_special_tokens=not options.chat, padding=None, truncation=None).ids
    if options.threads:
        os.environ["OMP_NUM_THREADS"] = str(options.threads)
    arguments = [*command(folder), *program_arguments(options)]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as program:
        assert program.stdin and program.stdout
        with program.stdin:
            print(*prompt, file=program.stdin)
        print_text("" if options.chat else options.prompt, prompt, program.stdout, tokenizer)
        print(program.stdout.read(), end="")
    exit_unless_it_succeeded(program.returncode)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it with no traceback.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # The model may write a character that the locale lacks.
    try:
        main(sys.argv[1], sys.argv[2:])
    except (Refusal, OSError, UnicodeError) as error:
        sys.exit(f"{sys.argv[1]}: {error}")
