"""What the library costs a program that includes it."""

import os
import resource
import subprocess

from timings import ROOT


def compile_seconds(source: str) -> float:
    command = ["g++", "-std=c++17", "-O2", f"-I{ROOT}/include", "-xc++", "-c", "-", "-o", os.devnull]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, input=source, text=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def include_seconds() -> float:
    """The CPU time that half16.hpp adds to a file that includes nothing else."""
    without, including = (
        min(compile_seconds(f"{first_line}\nint main() {{}}") for _ in range(15))
        for first_line in ("", "#include <half16/half16.hpp>")
    )
    return including - without


def count(script: str) -> int:
    return int(subprocess.check_output([ROOT / "tests/cost" / script, "g++"]))
