"""Uses tools/llama as a person would, on the tiny model: its settings, sampling and chat."""

import json
import os
import shlex
import subprocess
import sys
from unittest import mock

import numpy as np
from models import FRONT_END, PROGRAMS, TINY_LLAMA, TINY_PROMPT, InTinyFolder, generate, llama_tensors
from safetensors.numpy import save_file

WORDS = "model.embed_tokens.weight"


class Llama(InTinyFolder):
    CONFIG = TINY_LLAMA

    def result(self, *logits_file: object, prompt: list[int] = TINY_PROMPT, **options: object) -> tuple[list[int], str]:
        return generate(self.folder, prompt, "bfloat16", 4, *logits_file, architecture="llama", **options)

    def configure(self, *left_out: str, **changes: object) -> None:
        self.config.write_text(json.dumps({k: v for k, v in TINY_LLAMA.items() if k not in left_out} | changes))

    def hash_of(self, *arguments: object) -> str:
        return self.says("-n", 4, *arguments).split()[-1]

    def test_reads_rope_as_each_version_of_transformers_saves_it(self) -> None:
        usual = self.result()
        for changes in [
            {"rope_theta": 500.0, "rope_scaling": None},
            {"rope_theta": 500, "rope_scaling": {"type": "default"}},
            {"rope_parameters": {"rope_type": "default", "rope_theta": 500}},
            {"rope_theta": 9, "rope_scaling": {}, "rope_parameters": {"rope_theta": 500}},
        ]:
            with self.subTest(changes):
                self.configure("rope_theta", **changes)
                self.assertEqual(self.result(), usual)
        self.configure("rope_theta")
        self.assertNotEqual(self.result(), usual)

    def test_names_what_it_does_not_implement(self) -> None:
        for changes, message in [
            ({"rope_scaling": {"rope_type": "llama3", "factor": 8}}, 'rope_scaling: rope_type must be .* not "llama3"'),
            ({"rope_scaling": {"type": "linear", "factor": 2}}, 'rope_scaling: type must be .* not "linear"'),
            ({"rope_parameters": {"rope_type": "yarn"}}, 'rope_parameters: rope_type must be .* not "yarn"'),
            ({"rope_parameters": {"partial_rotary_factor": 0.5}}, "partial_rotary_factor must be"),
            ({"rope_scaling": "dynamic"}, 'rope_scaling: .* not "dynamic"'),
            ({"rope_theta": 0}, "rope_theta must be"),
            ({"hidden_act": "gelu"}, 'hidden_act must be .* not "gelu"'),
            ({"model_type": "qwen2"}, 'this is not Llama: .* not "qwen2"'),
            ({"quantization_config": {"quant_method": "gptq"}}, "quantization_config must be"),
            ({"num_key_value_heads": 3}, "multiple of num_key_value_heads"),
            ({"num_attention_heads": 144, "head_dim": None}, "multiple of num_attention_heads"),
            ({"head_dim": 21}, "head_dim must be even"),
            ({"head_dim": 258}, "at most 256"),
            ({"attention_bias": True}, "q_proj.bias is missing"),
            ({"tie_word_embeddings": False}, "lm_head.weight is missing"),
            ({"intermediate_size": 2**24}, "gate_proj.weight has the shape"),
        ]:
            with self.subTest(changes):
                self.configure(**changes)
                self.program_refuses(message)

    def test_reads_tensors_under_their_other_names(self) -> None:
        usual, tensors = self.result(), llama_tensors(TINY_LLAMA)
        for stored in [
            {name.removeprefix("model."): values for name, values in tensors.items()},
            {name.replace(WORDS, "lm_head.weight"): values for name, values in tensors.items()},
            tensors | {"model.layers.0.self_attn.rotary_emb.inv_freq": np.ones(10, np.float32)},  # From before 2024.
        ]:
            save_file(stored, self.model)
            self.assertEqual(self.result(), usual)

    def test_leaves_out_the_logits_of_the_prompt(self) -> None:
        file = self.folder / "logits"
        tokens, _ = self.result(file)
        expected = file.read_bytes()[-4 * 4 * TINY_LLAMA["vocab_size"] :]
        for batch in 7, 4, 3, 1:
            with self.subTest(batch=batch):
                self.assertEqual(self.result(file, logits="last", batch=batch)[0], tokens)
                self.assertEqual(file.read_bytes(), expected)

    def test_passes_on_the_options_of_sampling(self) -> None:
        prompt = [1, 2]  # '"#'
        self.assertEqual(self.hash_of('"#'), self.result(prompt=prompt)[1])
        self.assertEqual(self.hash_of('"#', "--seed", 5), self.result(prompt=prompt, sampling=(1, 1, 5))[1])
        self.assertEqual(
            self.hash_of('"#', "--temperature", 3, "--top-p", 0.5, "--no-prompt-logits"),
            self.result(prompt=prompt, sampling=(3, 0.5, 0), logits="last")[1],
        )

    def test_refuses_bad_options_of_sampling(self) -> None:
        for sampling, message in [
            *(((value, 1, 0), "temperature") for value in (-1, "nan", "inf", 1e-30, 1e300, "hot")),
            *(((1, value, 0), "top-p") for value in (-0.1, 1.1, "nan")),
            *(((1, 1, value), "seed") for value in (-1, 2**64)),
        ]:
            with self.subTest(sampling), self.assertRaisesRegex(RuntimeError, f"^status 1, llama: .*{message}"):
                self.result(sampling=sampling)

    def test_finds_the_chat_template_wherever_it_is_saved(self) -> None:
        self.refuses("leave out --chat", "--chat", "hi")
        plain = self.says("-n", 4, "<u:hi?")
        template = """{{ bos_token }}{% for message in messages %}
            {% generation %}{{ message.role[0] }}:{{ message['content'] }}{% endgeneration %}{% endfor %}
            {% if add_generation_prompt %}?{% endif %}
"""
        settings = self.folder / "tokenizer_config.json"
        named = [{"name": "tool_use", "template": "no"}, {"name": "default", "template": template}]
        settings.write_text(json.dumps({"bos_token": {"content": "<"}, "chat_template": named}))
        answer = self.says("-n", 4, "--chat", "hi")
        self.assertEqual("<u:hi?" + answer.split("\n\nprompt")[0], plain.split("\n\nprompt")[0])
        self.assertEqual(answer.split()[-1], plain.split()[-1])

        settings.write_text(json.dumps({"bos_token": "<", "chat_template": "{{ raise_exception('no users') }}"}))
        self.refuses("the chat template: no users", "--chat", "hi")
        (self.folder / "chat_template.jinja").write_text(template, "utf-8-sig", newline="\r\n")
        self.assertEqual(self.hash_of("--chat", "hi"), plain.split()[-1])
        (self.folder / "chat_template.jinja").write_text("{% if %}")
        self.refuses("the chat template: ", "--chat", "hi")

    def test_takes_special_tokens_from_the_file_that_transformers_does(self) -> None:
        (self.folder / "chat_template.jinja").write_text("{{ bos_token }}a{{ eos_token }}")
        (self.folder / "special_tokens_map.json").write_text(json.dumps({"bos_token": "m", "eos_token": "e"}))
        for more, prompt in ({}, "mae"), ({"added_tokens_decoder": {}}, "ca"):
            with self.subTest(more):
                (self.folder / "tokenizer_config.json").write_text(json.dumps({"bos_token": "c"} | more))
                self.assertEqual(self.hash_of("--chat", "hi"), self.hash_of(prompt))

    def test_names_a_broken_link_or_a_pipe_among_the_tokenizers_files(self) -> None:
        template, settings = self.folder / "chat_template.jinja", self.folder / "tokenizer_config.json"
        settings.write_text(json.dumps({"chat_template": "a"}))
        template.symlink_to(self.folder / "gone")
        self.refuses("chat_template.jinja: no such file", "--chat", "hi")
        template.replace(settings)
        template.write_text("{{ bos_token }}a")
        self.refuses("tokenizer_config.json: no such file", "--chat", "hi")
        (self.folder / "tokenizer.json").unlink()
        os.mkfifo(self.folder / "tokenizer.json")
        self.refuses("tokenizer.json: no such file", "hi")

    def test_says_when_the_tokenizer_cannot_encode_the_prompt(self) -> None:
        model = {"type": "Unigram", "unk_id": None, "vocab": [["a", -1.0]]}
        (self.folder / "tokenizer.json").write_text(json.dumps({"version": "1.0", "model": model}))
        self.refuses("cannot encode the prompt: .*unknown token", "ab")

    def test_says_when_a_tensor_does_not_fit_in_memory(self) -> None:
        """The file has a hole for the embedding, which takes no room on the disk."""
        shape, size = [2**24, 72], 2**24 * 72 * 4
        self.configure(vocab_size=shape[0])
        header = json.dumps({WORDS: {"dtype": "F32", "shape": shape, "data_offsets": [0, size]}}).encode()
        self.model.write_bytes(len(header).to_bytes(8, "little") + header)
        os.truncate(self.model, 8 + len(header) + size)
        limited = self.folder / "limited"
        limited.write_text(f'#!/bin/sh\nulimit -v 1000000\nexec {shlex.quote(PROGRAMS[0])} "$@"\n')
        limited.chmod(0o755)
        self.refuses("the model does not fit in memory", "--program", limited, "a")

    def test_replaces_a_character_that_the_locale_lacks(self) -> None:
        with mock.patch.dict(os.environ, PYTHONIOENCODING="ascii"):
            self.assertRegex(self.says("-n", 1, "hé"), r"^h\?")

    def test_prints_the_text_as_it_comes(self) -> None:
        """A stand-in for the program gives its second token only when the test has seen the first."""
        program, seen = self.folder / "program", self.folder / "seen"
        wait = f"timeout 20 sh -c 'until [ -e \"$0\" ]; do sleep 0.05; done' {shlex.quote(str(seen))}"
        program.write_text(f"#!/bin/sh\ncat >/dev/null\necho 300\n{wait} && echo 301\necho\n")
        program.chmod(0o755)
        command = [sys.executable, "-B", FRONT_END, "llama", "--model", self.folder, "--program", program, "a"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as front_end:
            self.assertEqual(front_end.stdout.read(5), "aw300")
            seen.touch()
            self.assertEqual(front_end.stdout.read(), "w301\n\n")
