"""Puts a question in a model's chat template, as transformers' apply_chat_template does."""

import json
import os
import re
from pathlib import Path
from typing import Any, NoReturn

from jinja2.sandbox import ImmutableSandboxedEnvironment
from model_files import Refusal, about, read_text


def read_object(file: Path) -> dict[str, Any]:
    """Empty if the file is absent. A broken link is not absent: without the file's tokens, the prompt would differ."""
    text = read_text(file) if os.path.lexists(file) else "{}"
    with about(file):
        return {**json.loads(text)}


def read_template(folder: Path, settings: dict[str, Any]) -> str:
    """transformers 5 gives the template a file of its own. Before, it was a setting, which could hold several."""
    file = folder / "chat_template.jinja"
    if os.path.lexists(file):
        return read_text(file)
    template = settings.get("chat_template")
    if isinstance(template, list):
        template = {entry["name"]: entry["template"] for entry in template}.get("default")
    if not isinstance(template, str):
        raise Refusal("there is none in chat_template.jinja or tokenizer_config.json, so leave out --chat")
    return template


def special_tokens(folder: Path, settings: dict[str, Any]) -> dict[str, str]:
    """Such as bos_token. Each is stored as its text, or as an object that holds it.

    special_tokens_map.json overrides settings that are too old to list the added tokens, and is otherwise ignored.
    """
    if "added_tokens_decoder" not in settings:
        settings = settings | read_object(folder / "special_tokens_map.json")
    texts = {key: value.get("content") if isinstance(value, dict) else value for key, value in settings.items()}
    return {key: text for key, text in texts.items() if key.endswith("_token") and isinstance(text, str)}


def raise_exception(message: str) -> NoReturn:
    raise Refusal(message)


def as_chat(folder: Path, question: str) -> str:
    """A template gets no clock, which would make the answer depend on the day."""
    settings = read_object(folder / "tokenizer_config.json")
    tokens = special_tokens(folder, settings)
    environment = ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
    )
    # Jinja's own filter would escape HTML's characters.
    environment.filters["tojson"] = lambda value, **options: json.dumps(value, **{"ensure_ascii": False, **options})
    with about(f"{folder}: the chat template"):
        # The tag `generation` marks the answers for training, and changes no text. Nor does `with`.
        template = re.sub(r"(\{%[-+]?\s*(?:end)?)generation(?=\s*[-+]?%\})", r"\1with", read_template(folder, settings))
        text: str = environment.from_string(template).render(
            messages=[{"role": "user", "content": question}],
            add_generation_prompt=True,
            tools=None,
            documents=None,
            raise_exception=raise_exception,
            **tokens,
        )
    return text
