"""The models of the tests, and how they are run. HALF16_GENERATE lists builds of the program, the usual one first."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import save_file

FRONT_END = Path(__file__).resolve().parents[2] / "examples/language_model/front_end.py"
PROGRAMS = os.environ["HALF16_GENERATE"].split(os.pathsep)
DTYPES = ["float16", "bfloat16"]

# As in tiny_test.cpp.
TINY_PROMPT = [0, 1030, 7, 7, 512, 64, 999]
TINY = {
    "model_type": "gpt2",
    "vocab_size": 1031,
    "n_positions": 16,
    "n_layer": 2,
    "n_head": 3,
    "n_embd": 72,
    "n_inner": 136,
    "layer_norm_epsilon": 1e-5,
}
TINY_LLAMA = {
    "model_type": "llama",
    "vocab_size": 1031,
    "max_position_embeddings": 16,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "head_dim": 20,
    "hidden_size": 72,
    "intermediate_size": 136,
    "rms_norm_eps": 1e-5,
    "rope_theta": 500,
    "tie_word_embeddings": True,
}
TINY_SAMPLING = (1.5, 0.9, 7)  # The temperature, top-p and the seed.
GREEDY = (0, 1, 0)


def seeded(name: str, shape: tuple[int, ...]) -> np.ndarray:
    seed = 0
    for letter in name:
        seed = (seed * 131 + ord(letter)) % 2**64
    bits = (np.arange(1, np.prod(shape) + 1, dtype=np.uint64) + seed) * 0x9E3779B97F4A7C15
    bits = (bits ^ bits >> 32) * 0x9E3779B97F4A7C15
    centre = 1 if len(shape) == 1 and "weight" in name else 0
    return ((bits >> 43) / 2**22 - 0.25 + centre).astype(np.float32).reshape(shape)


def tiny_tensors() -> dict[str, np.ndarray]:
    width, inner = TINY["n_embd"], TINY["n_inner"]
    steps = {"ln_1": (width,), "attn.c_attn": (width, 3 * width), "attn.c_proj": (width, width)}
    steps |= {"ln_2": (width,), "mlp.c_fc": (width, inner), "mlp.c_proj": (inner, width)}
    affine = {f"h.{i}.{step}": shape for i in range(TINY["n_layer"]) for step, shape in steps.items()}
    shapes = {"wte.weight": (TINY["vocab_size"], width), "wpe.weight": (TINY["n_positions"], width)}
    for name, shape in (affine | {"ln_f": (width,)}).items():
        shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[-1:]}
    return {name: seeded(name, shape) for name, shape in shapes.items()}


def llama_tensors(config: dict) -> dict[str, np.ndarray]:
    width, inner, heads = config["hidden_size"], config["intermediate_size"], config["num_attention_heads"]
    head_width = config.get("head_dim") or width // heads
    queries, keys = heads * head_width, (config.get("num_key_value_heads") or heads) * head_width
    attention = {"q": (queries, width), "k": (keys, width), "v": (keys, width), "o": (width, queries)}
    mlp = {"gate": (inner, width), "up": (inner, width), "down": (width, inner)}
    shapes = {"embed_tokens.weight": (config["vocab_size"], width), "norm.weight": (width,)}
    for layer in (f"layers.{i}" for i in range(config["num_hidden_layers"])):
        shapes |= {f"{layer}.{name}_layernorm.weight": (width,) for name in ("input", "post_attention")}
        for block, flag, projections in ("self_attn", "attention_bias", attention), ("mlp", "mlp_bias", mlp):
            for name, shape in projections.items():
                shapes[f"{layer}.{block}.{name}_proj.weight"] = shape
                if config.get(flag):
                    shapes[f"{layer}.{block}.{name}_proj.bias"] = shape[:1]
    tensors = {f"model.{name}": seeded(name, shape) for name, shape in shapes.items()}
    if not config.get("tie_word_embeddings"):
        tensors["lm_head.weight"] = seeded("lm_head.weight", shapes["embed_tokens.weight"])
    return tensors


def write_tiny(folder: Path, config: dict = TINY) -> None:
    """Its tokenizer has a token for each byte, and then words such as 'w256'."""
    (folder / "config.json").write_text(json.dumps(config))
    save_file(tiny_tensors() if config is TINY else llama_tensors(config), folder / "model.safetensors")
    letters = [*range(33, 127), *range(161, 173), *range(174, 324)]  # How GPT-2 spells the bytes.
    words = [*map(chr, letters)] + [f"w{i}" for i in range(256, TINY["vocab_size"])]
    by_bytes = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": False}
    model = {"type": "BPE", "vocab": {word: i for i, word in enumerate(words)}, "merges": []}
    tokenizer = {"version": "1.0", "pre_tokenizer": by_bytes, "decoder": by_bytes, "model": model}
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))


def fetch(name: str) -> Path:
    try:
        files = [hf_hub_download(name, file) for file in ("config.json", "model.safetensors")]
        return Path(files[0]).parent
    except Exception as error:
        raise unittest.SkipTest(f"{name} could not be fetched: {error}") from error


def front_end(architecture: str, *arguments: object) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-B", FRONT_END, architecture, "--program", PROGRAMS[0], *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, errors="replace", check=False, timeout=600)


def generate(
    folder: Path,
    prompt: list[int],
    dtype: str,
    count: int,
    *logits_file: Path,
    architecture: str = "gpt2",
    sampling: tuple[float, float, int] = GREEDY,
    logits: str = "all",
    isa: str = "best",
    batch: int = 1024,
    threads: int = 1,
    build: int = 0,
) -> tuple[list[int], str]:
    """The new tokens, and the hash."""
    arguments = [architecture, folder, dtype, isa, batch, count, *sampling, logits, *logits_file]
    command = [PROGRAMS[build], *map(str, arguments)]
    environment = os.environ | {"OMP_NUM_THREADS": str(threads)}
    ids = " ".join(map(str, prompt))
    result = subprocess.run(command, input=ids, capture_output=True, text=True, env=environment, check=False)
    if result.returncode != 0:
        raise RuntimeError(f"status {result.returncode}, {result.stderr}")
    tokens, report = result.stdout.split("\n\n")
    return [int(token) for token in tokens.split()], report.split()[-1]


class InTinyFolder(unittest.TestCase):
    """Each test starts with a folder of its own that holds a tiny model."""

    CONFIG = TINY

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(suffix=" é")))
        self.config, self.model = self.folder / "config.json", self.folder / "model.safetensors"
        self.architecture = self.CONFIG["model_type"]
        write_tiny(self.folder, self.CONFIG)

    def says(self, *arguments: object) -> str:
        result = front_end(self.architecture, "--model", self.folder, *arguments)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return result.stdout

    def refuses(self, message: str, *arguments: object) -> None:
        result = front_end(self.architecture, "--model", self.folder, *arguments)
        self.assertIn(result.returncode, (1, 2))
        self.assertRegex(result.stderr, f"{self.architecture}: .*{message}")
        self.assertNotIn("Traceback", result.stderr)
        self.assertEqual(result.stdout, "")

    def program_refuses(self, message: str, prompt: tuple[object, ...] = (1, 2)) -> None:
        """Without the front end, which is slow to start."""
        with self.assertRaisesRegex(RuntimeError, f"^status 1, {self.architecture}: .*{message}"):
            generate(self.folder, list(prompt), "float16", 2, architecture=self.architecture)
