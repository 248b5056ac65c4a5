"""The project's targets, each with the way to its figure."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from statistics import geometric_mean

import user_cost
from sass import ARCHITECTURE, Usage
from timings import OURS, TORCH, NotMeasured, Row, Table, Tables, best_isa

ACTIVATIONS = ["silu", "gelu_tanh", "softplus"]  # Beside those among the core functions.
Figures = dict[str, float]
Outcome = tuple[str, bool]  # The figure in words, and whether it meets the target.


@dataclass(frozen=True)
class Target:
    work: str
    goal: str
    measure: Callable[[], Outcome]


def worst(figures: Figures, *, highest: bool) -> str:
    names = sorted(figures, key=figures.__getitem__, reverse=highest)[:3]
    return ("highest: " if highest else "lowest: ") + ", ".join(f"{name} {figures[name]:.2f}" for name in names)


def speedup(row: Row) -> float:
    peers = [timing.nanoseconds for timing in row.values() if timing.is_peer]
    if not peers:
        raise NotMeasured("the peer is built for x86-64 only")
    return min(peers) / row[OURS].nanoseconds


class Measurements:
    def __init__(self, tables: Tables, sass: dict[str, Usage] | NotMeasured) -> None:
        self.tables = tables
        self.sass = sass
        self.isa = best_isa(tables)
        self.device_functions = [*tables[f"core/{self.isa}/8192"], *ACTIVATIONS]

    def table(self, name: str) -> Table:
        if name not in self.tables:
            hardware = name.split("/")[1]
            raise NotMeasured("no GPU, or no nvcc" if hardware == "GPU" else f"this CPU lacks {hardware}")
        return self.tables[name]

    def usage(self) -> dict[str, Usage]:
        if isinstance(self.sass, NotMeasured):
            raise self.sass
        return self.sass

    def against_peer(self, table: str, mean: float = 0, each: float = 0) -> Outcome:
        ratios = {name: speedup(row) for name, row in self.table(table).items()}
        overall = geometric_mean(ratios.values())
        return f"{overall:.2f}; {worst(ratios, highest=False)}", overall >= mean and min(ratios.values()) >= each

    def against_memcpy(self, limit: float) -> Outcome:
        table = self.table(f"core/{self.isa}/128MiB")
        ratios = {name: row[OURS].nanoseconds / row["memcpy"].nanoseconds for name, row in table.items()}
        overall = geometric_mean(ratios.values())
        return f"{overall:.2f}; {worst(ratios, highest=True)}", overall <= limit

    def any_input(self, limit: float) -> Outcome:
        ratios = {}
        for name, row in self.table(f"any_input/{self.isa}/1MiB").items():
            kind, slowest = max(row.items(), key=lambda item: item[1].nanoseconds)
            ratios[f"{name} ({kind})"] = slowest.nanoseconds / row[OURS].nanoseconds
        over = sum(ratio > limit for ratio in ratios.values())
        return f"{worst(ratios, highest=True)}; {over} of {len(ratios)} functions over", over == 0

    def instructions(self, limit: float) -> Outcome:
        counts = {name: self.usage()[name].in_loop for name in self.device_functions}
        return worst(counts, highest=True), max(counts.values()) <= limit

    def local_memory(self) -> Outcome:
        users = [f"{name} {usage.local_bytes} bytes" for name, usage in self.usage().items() if usage.local_bytes]
        return ", ".join(users) or f"none in {len(self.usage())} functions", not users

    def on_gpu(self, contender: str, least: float) -> Outcome:
        table = self.table("core/GPU/512MiB") | self.table("further/GPU/512MiB")
        rows = {name: table[name] for name in self.device_functions if contender in table[name]}
        if not rows:
            raise NotMeasured(f"no {contender} that sees the GPU")
        ratios = {name: row[contender].nanoseconds / row[OURS].nanoseconds for name, row in rows.items()}
        return worst(ratios, highest=False), min(ratios.values()) >= least


def compile_time(limit: float) -> Outcome:
    seconds = user_cost.include_seconds()
    return f"{seconds:.2f} s", seconds <= limit


def nothing_of(script: str, unit: str) -> Outcome:
    count = user_cost.count(script)
    return f"{count} {unit}", count == 0


def targets(m: Measurements) -> Iterator[Target]:
    def against_peer(work: str, table: str, mean: float = 0, each: float = 0) -> Target:
        goals = [f"mean at least {mean:.1f}"] if mean else []
        goals += [f"none under {each:.2f}"] if each else []
        return Target(work, "speed over the peer's: " + ", ".join(goals), partial(m.against_peer, table, mean, each))

    yield against_peer("Core functions, AVX-512, 8,192 elements", "core/AVX-512/8192", mean=2, each=0.95)
    yield against_peer("Other unary functions, AVX-512, 8,192 elements", "further/AVX-512/8192", mean=1.5)
    yield against_peer("Core functions, AVX2, 8,192 elements", "core/AVX2/8192", mean=1)
    yield Target(
        f"Core functions, {m.isa}, 128 MiB", "mean at most 1.15 times memcpy's time", partial(m.against_memcpy, 1.15)
    )
    yield against_peer(f"pow, atan2 and hypot, {m.isa}, against SLEEF", f"binary/{m.isa}/8192", each=1)
    for flags, words in ("baseline", "no -m flag"), ("native", "-march=native"):
        for kind in "throughput", "latency":
            yield against_peer(f"Scalar {kind}, {words}, against glibc", f"{kind}/{flags}/8192", mean=2)
    yield Target(f"Any input, {m.isa}", "at most 2 times the usual time", partial(m.any_input, 2))
    yield Target(
        f"Core functions and activations, {ARCHITECTURE}",
        "at most 40 SASS instructions an element",
        partial(m.instructions, 40),
    )
    yield Target(f"Unary functions, {ARCHITECTURE}", "no local memory", m.local_memory)
    on_gpu = "`device::apply`, 2^28 elements"
    yield Target(on_gpu, "0.9 of a copy's bandwidth", partial(m.on_gpu, "copy", 0.9))
    yield Target(on_gpu, "no slower than PyTorch", partial(m.on_gpu, TORCH, 1))
    yield Target("Including half16.hpp", "at most 0.3 s of g++'s time", partial(compile_time, 0.3))
    yield Target("Unused functions", "add no byte", partial(nothing_of, "unused_bytes", "bytes"))
    yield Target("`apply`", "allocates nothing", partial(nothing_of, "allocating_calls", "calls that could allocate"))
