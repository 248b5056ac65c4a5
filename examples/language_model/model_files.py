"""Finds a model's folder, fetching it from Hugging Face if need be, and loads its tokenizer."""

import contextlib
import json
import os
from collections.abc import Callable, Iterator
from pathlib import Path

from tokenizers import CompiledTokenizer, Tokenizer

CHAT_FILES = ["tokenizer_config.json", "special_tokens_map.json", "chat_template.jinja"]


class Refusal(Exception):
    """Ends the command with a message and no traceback."""


@contextlib.contextmanager
def about(subject: object) -> Iterator[None]:
    """Turns any error into a refusal. The hub's client, the tokenizer and a template have no one type for theirs."""
    try:
        yield
    except Exception as error:
        raise Refusal(f"{subject}: {error}") from error


def read_text(file: Path) -> str:
    """Only of a regular file, since a pipe could keep it waiting for ever."""
    with about(file):
        if not file.is_file():
            raise Refusal("no such file")
        return file.read_text(encoding="utf-8-sig")


def download(name: str, for_chat: bool, check_settings: Callable[[Path], None]) -> Path:
    """Fetches the files that are read, all from one commit. The settings are checked before the weights are fetched."""
    from huggingface_hub import errors, hf_hub_download  # It is slow to load, and a folder does not need it.

    failure = f"{name} is not a folder, and could not be fetched from Hugging Face"

    def fetch(file: str) -> Path:
        return Path(hf_hub_download(name, file, revision=folder.name))

    with about(failure):
        folder = Path(hf_hub_download(name, "config.json")).parent  # Named after the commit.
        for file in ["generation_config.json", "adapter_config.json", *(CHAT_FILES if for_chat else [])]:
            with contextlib.suppress(errors.EntryNotFoundError):
                fetch(file)
    check_settings(folder)
    with about(failure):
        fetch("tokenizer.json")
        try:
            fetch("model.safetensors")
        except errors.EntryNotFoundError:
            index = json.loads(fetch("model.safetensors.index.json").read_bytes())
            for shard in sorted(set(index["weight_map"].values())):
                fetch(shard)
    return folder


def find_model(name: str, for_chat: bool, check_settings: Callable[[Path], None]) -> Path:
    if os.path.isdir(name):
        return Path(name)
    if name.count("/") > 1 or name.startswith(("/", ".")) or os.path.exists(name):
        raise Refusal(f"{name} is not a folder")
    return download(name, for_chat, check_settings)


def load_tokenizer(folder: Path) -> CompiledTokenizer:
    file = folder / "tokenizer.json"
    text = read_text(file)
    with about(file):
        return Tokenizer.from_str(text).compile()
