"""Counts the SASS instructions and local memory of device::apply's kernels. Run alone, it prints them."""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass

from timings import ROOT, NotMeasured, print_table

ARCHITECTURE = "sm_90"
ELEMENTS_IN_A_STORE = 8
SOURCE = """
#include <half16/device.hpp>
#define APPLY(name) h16::device::apply(h16::op::name, x, x, n);
void apply_all(h16::half16* x, size_t n) { HALF16_UNARY_FUNCTIONS(APPLY) }
"""
KERNEL = r"Function\W+\w*?functionINS\w_\d+(\w+?)_kernelE"
INSTRUCTION = re.compile(r"/\*([0-9a-f]{4,})\*/\s+(@\S+\s+)?([\w.]+)([^;]*);")


@dataclass(frozen=True)
class Instruction:
    opcode: str
    is_conditional: bool
    target: int | None

    @property
    def is_wide_store(self) -> bool:
        return self.opcode.startswith("STG") and ".128" in self.opcode

    @property
    def is_unusual(self) -> bool:
        """A call to a slow path, or a load of one element, which only unaligned arrays need."""
        return not self.is_conditional and self.opcode.startswith(("CALL", "LDG.E.U16"))


@dataclass(frozen=True)
class Usage:
    in_loop: float  # Instructions an element.
    in_thread: float  # With the set-up of a thread that makes one turn of the loop.
    local_bytes: int


Code = list[Instruction]


def parse(listing: str) -> Code:
    found = INSTRUCTION.findall(listing)
    index_of = {int(address, 16): index for index, (address, *_) in enumerate(found)}
    code = []
    for _, guard, opcode, operands in found:
        is_branch = opcode.startswith("BRA")
        target = index_of[int(operands.split()[-1], 16)] if is_branch else None
        code.append(Instruction(opcode, bool(guard) or (is_branch and "," in operands), target))
    return code


def reachable(starts: Iterable[int], edges: list[tuple[int, int]]) -> set[int]:
    following: dict[int, list[int]] = {}
    for source, destination in edges:
        following.setdefault(source, []).append(destination)
    seen: set[int] = set()
    pending = list(starts)
    while pending:
        if (index := pending.pop()) not in seen:
            seen.add(index)
            pending += following.get(index, [])
    return seen


def usual_instructions(code: Code, first: int, lasts: list[int]) -> set[int]:
    """Those on any route that avoids the unusual ones. Predicated code counts, and so do both sides of a branch."""
    edges = []
    for index, instruction in enumerate(code):
        if instruction.is_unusual:
            continue
        if instruction.is_conditional or not instruction.opcode.startswith(("BRA", "EXIT", "RET")):
            edges.append((index, index + 1))
        if instruction.target is not None:
            edges.append((index, instruction.target))
    edges = [edge for edge in edges if edge[1] != first]
    return reachable([first], edges) & reachable(lasts, [(b, a) for a, b in edges])


def usage_of(function: str, code: Code, local_bytes: int) -> Usage:
    stores = [index for index, instruction in enumerate(code) if instruction.is_wide_store]
    loops = [(i.target, index) for index, i in enumerate(code) if i.target is not None and i.target <= index]
    for head, tail in loops:
        loop = usual_instructions(code, head, [tail])
        elements = ELEMENTS_IN_A_STORE * len(loop.intersection(stores))
        has_inner_loop = any(head <= start and end < tail and end in loop for start, end in loops)
        if elements and not has_inner_loop:
            thread = usual_instructions(code, 0, [index for index, i in enumerate(code) if i.opcode == "EXIT"])
            return Usage(len(loop) / elements, len(thread) / elements, local_bytes)
    raise NotMeasured(f"the kernel of {function} has no 16-byte loop free of calls and inner loops")


def measure() -> dict[str, Usage]:
    if missing := [tool for tool in ("nvcc", "cuobjdump", "nvdisasm") if not shutil.which(tool)]:
        raise NotMeasured(f"no {' or '.join(missing)} on the PATH")
    with tempfile.TemporaryDirectory() as folder:
        with open(f"{folder}/all.cu", "w") as source:
            source.write(SOURCE)
        nvcc = ["nvcc", "-std=c++17", f"-arch={ARCHITECTURE}", f"-I{ROOT}/include", "-cubin", "all.cu"]
        subprocess.run(nvcc, cwd=folder, check=True)
        resources = subprocess.check_output(["cuobjdump", "-res-usage", "all.cubin"], cwd=folder, text=True)
        listings = re.split(KERNEL, subprocess.check_output(["cuobjdump", "-sass", "all.cubin"], cwd=folder, text=True))
    memory = re.findall(KERNEL + r".*\n.*STACK:(\d+).*LOCAL:(\d+)", resources)
    local_bytes = {function: int(stack) + int(local) for function, stack, local in memory}
    kernels = sorted(zip(listings[1::2], listings[2::2], strict=True))
    return {function: usage_of(function, parse(listing), local_bytes[function]) for function, listing in kernels}


def print_usage(usage: dict[str, Usage]) -> None:
    print_table(
        f"SASS instructions an element, {ARCHITECTURE}",
        ["", "main loop", "with the thread's set-up", "local memory, bytes"],
        ([name, f"{u.in_loop:.1f}", f"{u.in_thread:.1f}", str(u.local_bytes)] for name, u in usage.items()),
    )


if __name__ == "__main__":
    try:
        print_usage(measure())
    except NotMeasured as reason:
        raise SystemExit(f"half16: SASS was not measured: {reason}") from None
