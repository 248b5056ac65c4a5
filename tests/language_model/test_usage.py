"""Uses the example as a person would, on the tiny model: its options, and what it says of bad files."""

import json
import platform
import re
import struct
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import xxhash
from models import TINY, InTinyFolder, generate, tiny_tensors, write_tiny
from numpy_pass import FORMATS
from safetensors.numpy import save_file

WTE = "wte.weight"


class Usage(InTinyFolder):
    def edit_header(self, edit: Callable[[dict], object]) -> None:
        stored = self.model.read_bytes()
        end = 8 + struct.unpack_from("<Q", stored)[0]
        header = json.loads(stored[8:end])
        edit(header)
        text = json.dumps(header).encode()
        self.model.write_bytes(struct.pack("<Q", len(text)) + text + stored[end:])

    def test_prints_the_text_the_speed_and_the_hash(self) -> None:
        output = self.says("hé 東", "-n", 4, "--save-logits", self.folder / "logits")
        logits = np.fromfile(self.folder / "logits", np.float32).reshape(7 + 3, -1)
        words = "".join(f"w{token}" if token >= 256 else "." for token in logits[-4:].argmax(axis=1))
        rate = r"tokens, [\d.]+ a second"
        digest = xxhash.xxh64_hexdigest(logits.tobytes())
        self.assertRegex(output, f"^hé 東{words}\n\nprompt: +7 {rate}\ngenerated: 4 {rate}\nlogits: +{digest}\n$")

    def test_only_the_dtype_changes_the_hash(self) -> None:
        def hash_with(*options: object) -> str:
            return self.says(*options, "--", "-abc").split()[-1]

        usual = hash_with()
        self.assertEqual(hash_with("--dtype=half16", "--threads", 3, "--isa", "Scalar", "--batch", 1), usual)
        self.assertNotEqual(hash_with("--dtype", "torch.bfloat16"), usual)

    def test_stops_at_the_last_position_or_an_end_token(self) -> None:
        self.assertRegex(self.says("a" * 16), "generated: 1 tokens, until")
        tokens, _ = generate(self.folder, [1, 2], "float16", 100)
        self.assertEqual(len(tokens), 15)
        for end in tokens[3], [5000, tokens[3]]:
            self.config.write_text(json.dumps(TINY | {"eos_token_id": end}))
            self.assertEqual(generate(self.folder, [1, 2], "float16", 100)[0], tokens[: tokens.index(tokens[3]) + 1])

    def test_reads_16_bit_files_and_prefixed_names(self) -> None:
        expected = {dtype: generate(self.folder, [1, 2], dtype, 2) for dtype in ("float16", "bfloat16")}
        save_file({f"transformer.{k}": v.astype(np.float16) for k, v in tiny_tensors().items()}, self.model)
        self.assertEqual(generate(self.folder, [1, 2], "float16", 2), expected["float16"])
        bits = {k: FORMATS["bfloat16"].round(v).view(np.uint32) >> 16 for k, v in tiny_tensors().items()}
        save_file({k: v.astype(np.uint16) for k, v in bits.items()}, self.model)
        self.edit_header(lambda header: [entry.update(dtype="BF16") for entry in header.values()])
        self.assertEqual(generate(self.folder, [1, 2], "bfloat16", 2), expected["bfloat16"])

    def test_refuses_bad_prompts_and_options(self) -> None:
        self.refuses("prompt is empty", "")
        self.refuses("prompt has 100000 tokens, but the model takes 16", "a" * 100000)
        self.refuses("not valid UTF-8", "\udcff")
        self.refuses("unrecognized arguments: --fast", "a", "--fast")
        self.refuses("must be at least 1", "a", "--tokens", 0)
        self.refuses("must be at most", "a", "--threads", 10**6)
        self.refuses("unknown dtype 'real'", "a", "--dtype", "real")
        self.refuses("must be float16 or bfloat16", "a", "--dtype", "float32")
        self.refuses("this CPU has no", "a", "--isa", "avx2" if platform.machine() == "aarch64" else "neon")
        self.refuses("cannot write", "a", "--save-logits", self.folder)
        self.refuses("cannot write", "a", "--save-logits", "")
        self.refuses("is not a folder", "a", "--model", self.model)
        self.program_refuses("token 1031 is not among the model's 1031", (1, 1031))
        self.program_refuses("'-1' is not a count or a token id", (-1,))

    def test_saves_no_logits_onto_the_model(self) -> None:
        elsewhere = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "merges.txt").write_text("#version: 0.2")
        (self.folder / "tokenizer.json").rename(elsewhere / "blob")  # As in Hugging Face's cache.
        (self.folder / "tokenizer.json").symlink_to(elsewhere / "blob")
        (elsewhere / "soft").symlink_to(self.model)
        (elsewhere / "hard").hardlink_to(self.config)
        before = {file: file.read_bytes() for file in self.folder.iterdir()}
        for file in *before, *elsewhere.iterdir(), self.folder / "generation_config.json":
            with self.subTest(file.name), self.assertRaisesRegex(RuntimeError, "would replace the model's"):
                generate(self.folder, [1, 2], "float16", 2, file)
        self.assertEqual([file for file in self.folder.iterdir() if file.read_bytes() != before.get(file)], [])
        for count in 3, 2:  # Earlier logits may be replaced.
            generate(self.folder, [1], "float16", count, self.folder / "logits.bin")
            self.assertEqual((self.folder / "logits.bin").stat().st_size, count * TINY["vocab_size"] * 4)

    def test_keeps_the_space_before_the_first_new_word(self) -> None:
        words = ["hello", "world", *(f"w{i}" for i in range(2, TINY["vocab_size"]))]
        metaspace = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always", "split": True}
        model = {"type": "Unigram", "unk_id": 2, "vocab": [[f"▁{word}", -1.0] for word in words]}
        tokenizer = {"version": "1.0", "pre_tokenizer": metaspace, "decoder": metaspace, "model": model}
        (self.folder / "tokenizer.json").write_text(json.dumps(tokenizer))
        tokens = [0, 1, *generate(self.folder, [0, 1], "float16", 3)[0]]
        self.assertEqual(self.says("hello world", "-n", 3).split("\n")[0], " ".join(words[i] for i in tokens))

    def test_names_a_missing_or_cut_file(self) -> None:
        for name in "config.json", "model.safetensors", "tokenizer.json":
            file = self.folder / name
            whole = file.read_bytes()
            file.write_bytes(whole[: len(whole) // 2])
            self.refuses(f"{name}: ", "a")
            file.unlink()
            self.refuses(f"{name}: ", "a")
            file.write_bytes(whole)

    def test_refuses_other_architectures(self) -> None:
        for change, message in [
            ({"model_type": "llama"}, "this is not GPT-2"),
            ({"activation_function": "relu"}, 'activation_function must be "gelu_new"'),
            ({"scale_attn_by_inverse_layer_idx": True}, "must be false"),
            ({"tie_word_embeddings": False}, "lm_head.weight is missing"),
            ({"tie_word_embeddings": "no"}, "tie_word_embeddings must be true or false"),
            ({"n_head": 5}, "multiple of n_head"),
            ({"n_layer": 2**24}, "h.2.ln_1.weight is missing"),
            ({"n_inner": None}, re.escape("c_fc.weight has the shape [72,136], but config.json needs [72,288]")),
            ({"layer_norm_epsilon": -1}, "layer_norm_epsilon must be"),
            ({"eos_token_id": "end"}, "eos_token_id must"),
            *(({"n_head": value}, "n_head must be an integer") for value in (0, -3, 1.5, "3", None, 2**63)),
        ]:
            with self.subTest(change):
                self.config.write_text(json.dumps(TINY | change))
                self.program_refuses(message)

    def test_refuses_foreign_files(self) -> None:
        whole = self.model.read_bytes()
        for content, message in [
            *((whole[:length], "cut short") for length in (0, 7, 100, -1)),
            (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n", "Git LFS pointer"),
            (b"PK\x03\x04\x00\x00\x08\x08" + bytes(100), "not a safetensors file"),
            (bytes(100), "not a safetensors file"),
            (struct.pack("<Q", 200000) + b"[" * 100000 + b"]" * 100000, "not a safetensors file"),
        ]:
            with self.subTest(content[:16]):
                self.model.write_bytes(content)
                self.program_refuses(message)

    def test_refuses_damaged_tensors(self) -> None:
        size = tiny_tensors()[WTE].nbytes
        for change, message in [
            ({"dtype": "I32"}, "holds I32"),
            ({"dtype": "Q4"}, "holds Q4"),
            ({"dtype": 4}, "must be string"),
            ({"dtype": "F16"}, "do not fit its shape"),
            ({"shape": [72, 1031]}, "has the shape"),
            ({"shape": [[1031], 72]}, "whole numbers"),
            ({"data_offsets": [0]}, "do not fit its shape"),
            ({"data_offsets": [-4, size - 4]}, "whole numbers"),
            ({"data_offsets": [2**64 - 4, size - 4]}, "do not fit its shape"),
            ({"data_offsets": [0, size]}, "overlap those of"),
            ({"data_offsets": [2**64 - 1 - size, 2**64 - 1]}, "past its end"),
        ]:
            with self.subTest(change):
                write_tiny(self.folder)
                self.edit_header(lambda header, change=change: header[WTE].update(change))
                self.program_refuses(message)

    def test_says_when_the_model_overflows(self) -> None:
        tensors = tiny_tensors()
        tensors["h.0.mlp.c_proj.bias"][0] = 1e6
        save_file(tensors, self.model)
        self.program_refuses("logits are not finite")
        self.assertEqual(len(generate(self.folder, [1, 2], "bfloat16", 2)[0]), 2)
