"""The example's logits are NumPy's, bit for bit. On the real model, every build and way to run gives the same."""

import tempfile
import unittest
from pathlib import Path

import numpy as np
import xxhash
from models import DTYPES, PROGRAMS, TINY_PROMPT, distilgpt2, front_end, generate, seeded, tiny_tensors, write_tiny
from numpy_pass import NumpyPass
from safetensors.numpy import save_file


class Case(unittest.TestCase):
    def setUp(self) -> None:
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def check_against_numpy(self, folder: Path, prompt: list[int], dtype: str, count: int) -> str:
        tokens, printed_hash = generate(folder, prompt, dtype, count, self.scratch / "logits")
        reference = NumpyPass(folder, dtype)
        expected = reference.logits(prompt + tokens[:-1])
        print(f"{dtype}, {printed_hash}: of {reference.outputs} outputs, {reference.redone} were redone, ", end="")
        print(f"and float64 alone misrounded {reference.misrounded}")
        np.testing.assert_array_equal(np.fromfile(self.scratch / "logits", np.float32), expected.ravel())
        self.assertEqual(tokens, expected[-count:].argmax(axis=1).tolist())
        self.assertEqual(printed_hash, xxhash.xxh64_hexdigest(expected.tobytes()))
        return printed_hash


class Tiny(Case):
    def test_numpy_gives_the_hashes_that_other_builds_are_held_to(self) -> None:
        write_tiny(self.scratch)
        source = Path(__file__).with_name("tiny_test.cpp").read_text()
        for dtype in DTYPES:
            with self.subTest(dtype):
                line = f" {dtype}_hash = 0x{self.check_against_numpy(self.scratch, TINY_PROMPT, dtype, 3)};"
                self.assertTrue(line in source, f"tiny_test.cpp lacks{line}")

    def test_a_stored_head_gives_the_logits(self) -> None:
        write_tiny(self.scratch)
        tensors = tiny_tensors()
        save_file(
            tensors | {"lm_head.weight": seeded("head", tensors["wte.weight"].shape)},
            self.scratch / "model.safetensors",
        )
        self.check_against_numpy(self.scratch, TINY_PROMPT, "float16", 3)


class Real(Case):
    PROMPT = [464, 3139, 286, 4881, 318]  # "The capital of France is"

    def test_every_way_gives_the_logits_of_numpy(self) -> None:
        folder = distilgpt2()
        ways = [{"isa": "scalar", "threads": 2}, {"batch": 1, "threads": 2}]
        ways += [{"build": build} for build in range(1, len(PROGRAMS))]
        for dtype in DTYPES:
            expected = self.check_against_numpy(folder, self.PROMPT, dtype, 4)
            for way in ways:
                with self.subTest(dtype, **way):
                    self.assertEqual(generate(folder, self.PROMPT, dtype, 4, **way)[1], expected)

    def test_text_is_that_of_transformers(self) -> None:
        distilgpt2()
        text = front_end("Café 東京 is", "-n", 8).stdout.split("\n\n")[0]
        self.assertEqual(text, "Café 東京 is a French-language translation of the French")
