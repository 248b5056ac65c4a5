"""GPT-2 in NumPy's float64, rounded where the example rounds. It shares no code with the example or the library.

Each step also bounds float64's own error. An output that lies that near a midpoint is redone, exactly or in 500 bits.
"""

import json
import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import mpmath
import numpy as np
from mpmath import mpf
from safetensors.numpy import load_file

Array = np.ndarray
mpmath.mp.prec = 500
SLACK = 2.0**-40  # Over float64's relative error in a sum of up to 4,096 terms, or in exp of an argument under 700.


@dataclass(frozen=True)
class Format:
    digits: int
    least_exponent: int  # Of the smallest subnormal number.

    def round(self, x: Array) -> Array:
        place = np.maximum(np.frexp(x)[1] - self.digits, self.least_exponent)
        return np.ldexp(np.rint(np.ldexp(x, -place)), place)

    def round_exact(self, x: mpf) -> float:
        place = max(mpmath.frexp(x)[1] - self.digits, self.least_exponent)
        return float(mpmath.ldexp(mpmath.nint(mpmath.ldexp(x, -place)), place))


FORMATS = {"float16": Format(11, -24), "bfloat16": Format(8, -133), "float32": Format(24, -149)}


class NumpyPass:
    def __init__(self, folder: Path, dtype: str) -> None:
        self.config = json.loads((folder / "config.json").read_text())
        self.stored = {k.removeprefix("transformer."): v for k, v in load_file(folder / "model.safetensors").items()}
        self.format = FORMATS[dtype]
        self.outputs = self.redone = self.misrounded = 0  # The last counts where float64 alone was wrong.

    def tensor(self, name: str) -> Array:
        return self.format.round(self.stored[name]).astype(np.float64)

    def settle(self, value: Array, size: Array, exact: Callable[..., mpf], to: Format | None = None) -> Array:
        to = to or self.format
        result = to.round(value)
        for index in np.argwhere(to.round(value - SLACK * size) != to.round(value + SLACK * size)):
            right = to.round_exact(exact(*index))
            self.redone += 1
            self.misrounded += int(right != result[*index])
            result[*index] = right
        self.outputs += result.size
        return result

    def product(self, a: Array, b: Array, bias: Array | None = None, to: Format | None = None) -> Array:
        bias = np.zeros(b.shape[1]) if bias is None else bias

        def exact(i: int, j: int) -> mpf:
            # Each term is exact. fsum rounds their sum once, and the second tells on which side of that it lies.
            terms = [*(a[i] * b[:, j]).tolist(), bias[j]]
            total = math.fsum(terms)
            return mpf(total) + math.fsum([*terms, -total])

        return self.settle(a @ b + bias, abs(a) @ abs(b) + abs(bias), exact, to)

    def dense(self, x: Array, name: str) -> Array:
        return self.product(x, self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias"))

    def add(self, a: Array, b: Array) -> Array:
        return self.format.round(a + b)  # With over twice the digits, rounding twice does no harm.

    def layer_norm(self, x: Array, name: str) -> Array:
        weight, bias = self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")
        epsilon = float(np.float32(self.config["layer_norm_epsilon"]))

        def exact(i: int, j: int) -> mpf:
            mean = mpmath.fsum(x[i]) / x.shape[1]
            variance = mpmath.fsum((mpf(value) - mean) ** 2 for value in x[i]) / x.shape[1]
            return (mpf(x[i, j]) - mean) * weight[j] / mpmath.sqrt(variance + epsilon) + bias[j]

        factor = weight / np.sqrt(x.var(axis=1, keepdims=True) + epsilon)
        size = (abs(x) + abs(x).mean(axis=1, keepdims=True)) * abs(factor) + abs(bias)
        return self.settle((x - x.mean(axis=1, keepdims=True)) * factor + bias, size, exact)

    def softmax(self, x: Array, scale: float) -> Array:
        def exact(i: int, j: int) -> mpf:
            return 1 / mpmath.fsum(mpmath.exp((mpf(other) - x[i, j]) * scale) for other in x[i])

        powers = np.exp((x - x.max(axis=1, keepdims=True)) * scale)
        value = powers / powers.sum(axis=1, keepdims=True)
        return self.settle(value, value, exact)

    def gelu(self, x: Array) -> Array:
        def exact(i: int, j: int) -> mpf:
            v = mpf(x[i, j])
            return v / 2 * (1 + mpmath.tanh(mpmath.sqrt(2 / mpmath.pi) * (v + mpf("0.044715") * v**3)))

        with np.errstate(over="ignore"):  # 1 + tanh would cancel.
            value = x / (1 + np.exp(-math.sqrt(8 / math.pi) * (x + 0.044715 * x**3)))
        return self.settle(value, abs(value), exact)

    def attention(self, x: Array) -> Array:
        count = self.config["n_head"]
        parts = np.hsplit(x, 3 * count)
        scale = float(np.float32(parts[0].shape[1] ** -0.5))
        heads = []
        for head in range(count):
            queries, keys, values = parts[head::count]
            scores = np.where(np.tri(len(x), dtype=bool), self.product(queries, keys.T), -np.inf)
            heads.append(self.product(self.softmax(scores, scale), values))
        return np.hstack(heads)

    def logits(self, tokens: list[int]) -> Array:
        """All positions at once, with no cache."""
        words = self.tensor("wte.weight")
        x = self.add(words[tokens], self.tensor("wpe.weight")[: len(tokens)])
        for layer in (f"h.{i}" for i in range(self.config["n_layer"])):
            attended = self.attention(self.dense(self.layer_norm(x, f"{layer}.ln_1"), f"{layer}.attn.c_attn"))
            x = self.add(x, self.dense(attended, f"{layer}.attn.c_proj"))
            inner = self.gelu(self.dense(self.layer_norm(x, f"{layer}.ln_2"), f"{layer}.mlp.c_fc"))
            x = self.add(x, self.dense(inner, f"{layer}.mlp.c_proj"))
        head = self.tensor("lm_head.weight") if "lm_head.weight" in self.stored else words
        return self.product(self.layer_norm(x, "ln_f"), head.T, to=FORMATS["float32"]).astype(np.float32)
