"""Continues a prompt with GPT-2, always taking the likeliest token. Every step of the model is correctly rounded, so
the text and the hash of the logits depend only on the model, the prompt, --tokens and --dtype."""

import argparse
import contextlib
import json
import os
import signal
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NoReturn

from huggingface_hub import errors, hf_hub_download
from tokenizers import CompiledTokenizer, Tokenizer

ROOT = Path(__file__).resolve().parents[2]


def fail(message: str) -> NoReturn:
    sys.exit(f"gpt2: {message}")


def count(word: str) -> int:
    if int(word) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(word)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tools/gpt2", description=__doc__)
    add = parser.add_argument
    add("prompt", help="the text to continue")
    add("--model", default="distilbert/distilgpt2", help="a folder, or a name at Hugging Face (default: %(default)s)")
    add("--dtype", default="float16", help="float16 (the default; also half16) or bfloat16, in any usual spelling")
    add("-n", "--tokens", type=count, default=32, metavar="N", help="how many to generate at most (default: 32)")
    add("--device", type=str.lower, choices=["cpu", "gpu"], default="cpu", help="(default: cpu)")
    add("--threads", type=count, metavar="N", help="(default: OMP_NUM_THREADS, or one for each CPU)")
    add("--isa", type=str.lower, choices=["best", "scalar", "avx2", "avx512", "neon"], default="best")
    add("--batch", type=count, metavar="N", help="feeds the prompt N tokens at a time (default: whole)")
    add("--save-logits", metavar="FILE", help="writes the logits as raw float32, a row for each position")
    add("--program", help="a build of half16_gpt2 to run, in place of the one that this command makes")
    options = parser.parse_args()
    if options.threads and options.threads > 1024:  # OpenMP's runtime crashes on absurd counts.
        parser.error("argument --threads: must be at most 1024")
    if any("\ud800" <= character <= "\udfff" for character in options.prompt):  # Python's stand-ins for stray bytes.
        parser.error("the prompt is not valid UTF-8")
    return options


def download(name: str) -> Path:
    """Fetches the files that the program reads, all from one commit, and returns their folder."""
    folder = Path(hf_hub_download(name, "config.json")).parent  # Named after the commit.

    def fetch(file: str) -> Path:
        return Path(hf_hub_download(name, file, revision=folder.name))

    fetch("tokenizer.json")
    with contextlib.suppress(errors.EntryNotFoundError):
        fetch("generation_config.json")
    try:
        fetch("model.safetensors")
    except errors.EntryNotFoundError:
        index = json.loads(fetch("model.safetensors.index.json").read_bytes())
        for shard in sorted(set(index["weight_map"].values())):
            fetch(shard)
    return folder


def find_model(name: str) -> Path:
    if os.path.isdir(name):
        return Path(name)
    if name.count("/") > 1 or name.startswith(("/", ".")) or os.path.exists(name):
        fail(f"{name} is not a folder")
    try:
        return download(name)
    except Exception as error:  # The client has no one type for them.
        fail(f"{name} is not a folder, and could not be fetched from Hugging Face: {error}")


def load_tokenizer(file: Path) -> CompiledTokenizer:
    try:
        return Tokenizer.from_str(file.read_text(encoding="utf-8-sig")).compile()
    except (OSError, ValueError) as error:
        fail(f"{file}: {error}")


def build(device: str) -> Path:
    target = "half16_gpt2_gpu" if device == "gpu" else "half16_gpt2"
    if subprocess.run([ROOT / "tools/build", "demo", target], check=False).returncode != 0:
        fail("the build failed" + ("; --device gpu needs nvcc on the PATH" if device == "gpu" else ""))
    return ROOT / "build/demo/examples/gpt2" / target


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
    if text:
        print(text[shown:], end="\n\n")


def main() -> int:
    options = parse_options()
    folder = find_model(options.model)
    tokenizer = load_tokenizer(folder / "tokenizer.json")
    prompt = tokenizer.encode(options.prompt, padding=None, truncation=None).ids
    command = [options.program or build(options.device), folder, options.dtype, options.isa]
    command += [str(options.batch or sys.maxsize), str(options.tokens)]
    command += [options.save_logits] if options.save_logits else []
    if options.threads:
        os.environ["OMP_NUM_THREADS"] = str(options.threads)
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as program:
        assert program.stdin and program.stdout
        with program.stdin:
            print(*prompt, file=program.stdin)
        print_text(options.prompt, prompt, program.stdout, tokenizer)
        print(program.stdout.read(), end="")
    if program.returncode < 0:
        fail(f"the model was stopped: {signal.strsignal(-program.returncode)}")
    return program.returncode


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it with no traceback.
    try:
        sys.exit(main())
    except (OSError, UnicodeError) as error:
        fail(str(error))
