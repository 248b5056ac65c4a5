"""Times PyTorch's float16 linear on the matrices that half16_bench saved in a folder, and adds torch_products.csv."""

import csv
import sys
import timeit
from pathlib import Path

import torch
from timings import TORCH, best_isa, read_tables
from torch.nn import functional

# As in bench/cpu/products.cpp.
DEPTH = 1024
ONE_ROW_DEPTH = 4096
WEIGHTS = 1 << 26


def nanoseconds(x: torch.Tensor, w: torch.Tensor) -> float:
    products: int = len(x) * w.numel()
    return min(timeit.repeat(lambda: functional.linear(x, w), number=1, repeat=5)) * 1e9 / products


def main(folder: Path) -> None:
    torch.set_num_threads(1)
    x, w, exact = (
        torch.frombuffer(bytearray((folder / f"products.{name}").read_bytes()), dtype=torch.float16).view(-1, DEPTH)
        for name in ("x", "w", "out")
    )
    wrong = int((functional.linear(x, w).view(torch.int16) != exact.view(torch.int16)).sum())
    weights = w.repeat(WEIGHTS // w.numel(), 1).view(-1, ONE_ROW_DEPTH)
    one_row = nanoseconds(x.view(-1, ONE_ROW_DEPTH)[:1], weights)
    group = f"products/{best_isa(read_tables(folder))}"
    with (folder / "torch_products.csv").open("w", newline="") as file:
        csv.writer(file).writerow([f"{group}/512x1024x1024", "linear", TORCH, nanoseconds(x, w), wrong])
        csv.writer(file).writerow([f"{group}/128MiB", "linear", TORCH, one_row, ""])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
