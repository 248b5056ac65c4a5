"""Times PyTorch's 16-bit types on the inputs that half16_bench saved in a folder, and adds torch.csv to that folder."""

import csv
import functools
import sys
import timeit
from collections.abc import Callable
from pathlib import Path

import torch
from timings import TORCH, best_isa, read_tables

ON_GPU = 1 << 28
BINARY_ON_GPU = "binary/GPU/512MiB"
Function = Callable[..., torch.Tensor]  # Takes a tensor, and `out`.


def function_named(name: str) -> Function | None:
    renamed: dict[str, Function] = {
        "rcp": torch.reciprocal,
        "gelu": torch.ops.aten.gelu.out,
        "gelu_tanh": functools.partial(torch.ops.aten.gelu.out, approximate="tanh"),
        "silu": torch.ops.aten.silu.out,
        "softplus": torch.ops.aten.softplus.out,
        "exp10": functools.partial(torch.pow, 10),
    }
    return renamed.get(name, getattr(torch, name, None))


def load(path: Path, device: str) -> torch.Tensor:
    dtype = torch.bfloat16 if ".bfloat16" in path.suffixes else torch.float16
    return torch.frombuffer(bytearray(path.read_bytes()), dtype=dtype).to(device)


def count_wrong(function: Function, expected: torch.Tensor) -> int:
    every_value = torch.arange(1 << 16, device=expected.device).to(torch.int16).view(expected.dtype)
    got = function(every_value, out=torch.empty_like(every_value))
    differs = got.view(torch.int16) != expected.view(torch.int16)
    return int((differs & ~(got.isnan() & expected.isnan())).sum())


def nanoseconds(function: Function, *inputs: torch.Tensor) -> float:
    """On the CPU the inputs number 65,536: at 8,192, a call from Python would cost as much as the work."""
    if inputs[0].is_cuda:
        inputs = tuple(values.repeat(ON_GPU // len(values)) for values in inputs)
    out = torch.empty_like(inputs[0])
    calls = 8

    def batch() -> None:
        for _ in range(calls):
            function(*inputs, out=out)
        if out.is_cuda:
            torch.cuda.synchronize()

    return min(timeit.repeat(batch, number=1, repeat=25)) * 1e9 / (calls * len(out))


def main(folder: Path) -> None:
    torch.set_num_threads(1)
    tables = read_tables(folder)
    settings = {"cpu": f"{best_isa(tables)}/8192"} | ({"cuda": "GPU/512MiB"} if torch.cuda.is_available() else {})
    (folder / "torch.version").write_text(f"PyTorch {torch.__version__}")
    with (folder / "torch.csv").open("w", newline="") as file:
        for device, setting in settings.items():
            for group, suffix in ("core", ""), ("further", ""), ("bfloat16", ".bfloat16"):
                table = f"{group}/{setting}"
                for name in tables.get(table, {}):
                    if function := function_named(name):
                        time = nanoseconds(function, load(folder / f"{name}{suffix}.inputs", device))
                        wrong = count_wrong(function, load(folder / f"{name}{suffix}.results", device))
                        csv.writer(file).writerow([table, name, TORCH, time, wrong])
        for name in tables.get(BINARY_ON_GPU, {}) if "cuda" in settings else []:
            normal = load(folder / "tanh.inputs", "cuda")
            time = nanoseconds(getattr(torch, name), normal.abs() if name == "pow" else normal, normal.flip(0))
            csv.writer(file).writerow([BINARY_ON_GPU, name, TORCH, time, ""])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
