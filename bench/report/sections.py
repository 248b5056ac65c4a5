"""Which timings docs/performance.md shows, and how it lays them out."""

import math
from collections.abc import Iterator
from statistics import geometric_mean

from timings import LLAMA_CPP, OURS, TORCH, Table, Tables, Timing, best_isa, markdown_table

Column = dict[str, Timing]  # By the name of the row.


def number(value: float) -> str:
    """Three significant digits, and never an exponent."""
    return f"{value:.{max(0, 2 - math.floor(math.log10(value)))}f}"


def cell(timing: Timing | None) -> str:
    if timing is None:
        return "-"
    return number(timing.nanoseconds) + ("" if timing.wrong is None else f" ({timing.wrong:,})")


def column(table: Table, *contenders: str) -> Column:
    """Of several contenders, the fastest in each row."""
    found = {name: [row[c] for c in contenders if c in row] for name, row in table.items()}
    return {name: min(times, key=lambda timing: timing.nanoseconds) for name, times in found.items() if times}


def mean(timings: Column) -> Timing:
    return Timing(geometric_mean(timing.nanoseconds for timing in timings.values()), None)


def section(title: str, caption: str, columns: dict[str, Column], *, with_mean: bool = False) -> str:
    """The first column gives the rows. A column that was not measured is left out."""
    columns = {heading: timings for heading, timings in columns.items() if timings}
    names = list(next(iter(columns.values())))
    lines = [[name, *(cell(timings.get(name)) for timings in columns.values())] for name in names]
    if with_mean:
        means = [mean(timings) if len(timings) == len(names) else None for timings in columns.values()]
        lines.append(["**Geometric mean**", *map(cell, means)])
    return f"### {title}\n\n{caption}\n\n{markdown_table(['', *columns], lines)}"


def beside_libraries(table: Table) -> dict[str, Column]:
    return {
        OURS: column(table, OURS),
        "Full table": column(table, "table", "gather"),
        "SLEEF": column(table, "SLEEF"),
        "Eigen": column(table, "Eigen"),
        TORCH: column(table, TORCH),
        "glibc": column(table, "glibc"),
    }


def functions(tables: Tables, isa: str) -> Iterator[str]:
    long = tables[f"core/{isa}/128MiB"]
    yield section(
        "Core functions",
        f"8,192 elements, but for the last column, where memcpy takes {cell(mean(column(long, 'memcpy')))}.",
        beside_libraries(tables[f"core/{isa}/8192"]) | {"half16, 128 MiB": column(long, OURS)},
        with_mean=True,
    )
    if isa == "AVX-512":
        caption = "The same CPU, with half16 and its peers held to AVX2."
        yield section("Core functions in AVX2", caption, beside_libraries(tables["core/AVX2/8192"]), with_mean=True)
    table = tables[f"bfloat16/{isa}/8192"]
    columns = {OURS: column(table, OURS), TORCH: column(table, TORCH)}
    yield section("Core functions of bfloat16", "8,192 elements.", columns, with_mean=True)
    caption = "8,192 elements. With two arguments, wrong results are counted on 65,536 sampled pairs."
    table = tables[f"further/{isa}/8192"] | tables[f"binary/{isa}/8192"]
    yield section("Other functions", caption, beside_libraries(table))

    builds = {"baseline": "no `-m` flag", "native": "`-march=native`"}
    scalar = {
        f"{kind.capitalize()}, {words}": tables[f"{kind}/{flags}/8192"]
        for kind in ("throughput", "latency")
        for flags, words in builds.items()
    }
    columns = {c: {name: mean(column(table, c)) for name, table in scalar.items()} for c in (OURS, "glibc")}
    yield section("Scalar calls", "The geometric mean over the core functions.", columns)


def long_arrays(tables: Tables) -> str:
    lines = []
    for name, table in tables.items():
        if name.startswith("long_"):
            line = [", ".join(name.removeprefix("long_").split("/")[:2]), str(len(table))]
            for ours, peer in ((OURS, "table"), ("bits", "table on bits")):
                ratios = {f: row[ours].nanoseconds / row[peer].nanoseconds for f, row in table.items()}
                slowest = max(ratios, key=ratios.__getitem__)
                line += [number(geometric_mean(ratios.values())), f"{number(ratios[slowest])}, {slowest}"]
            lines.append(line)
    caption = "The time of a function of one argument on 2^22 elements, over that of a full table on the same inputs."
    headings = ["", "Functions", "Usual: mean", "Greatest", "Random bits: mean", "Greatest"]
    return f"### Long arrays\n\n{caption}\n\n{markdown_table(headings, sorted(lines))}"


def floats(tables: Tables, isa: str) -> str:
    columns = every_contender(tables[f"floats/{isa}/8192"])
    if isa == "AVX-512":
        columns |= {f"{name} in AVX2": times for name, times in every_contender(tables["floats/AVX2/8192"]).items()}
    caption = (
        "8,192 elements, and the wrong results among those. SLEEF's are its 1-ulp functions. The inputs of `log` and\n"
        "`rsqrt`, and the bases of `pow`, are the exponentials of the usual ones. The last six rows are awkward."
    )
    return section("Functions of floats", caption, columns)


def in_and_out_of_cache(tables: Tables, group: str, peers: dict[str, str]) -> dict[str, Column]:
    """`peers` gives the heading of each contender."""
    return {
        f"{heading}, {words}": column(tables[f"{group}/{size}"], contender)
        for size, words in (("8192", "8,192"), ("128MiB", "128 MiB"))
        for contender, heading in ({OURS: OURS} | peers).items()
    }


def arrays(tables: Tables, isa: str) -> Iterator[str]:
    columns = in_and_out_of_cache(tables, f"fused/{isa}", {"passes": "Two passes", "lambda": "A bare lambda"})
    yield section("Fused functions", "`fuse`, beside one `apply` for each step, and the same steps unfused.", columns)
    columns = in_and_out_of_cache(tables, f"convert/{isa}", {"memcpy": "memcpy"})
    yield section("Casts", "memcpy moves as many bytes. The last two rows round `float` to `half16`.", columns)
    columns = in_and_out_of_cache(tables, f"quant/{isa}", {"gemmlowp": "gemmlowp in AVX2", "memcpy": "memcpy"})
    yield section("Quantization", "memcpy moves as many bytes.", columns)
    columns = in_and_out_of_cache(tables, f"reduce/{isa}", {"float": "Float", "max_element": "`std::max_element`"})
    yield section("Sums and row statistics", '"Float" is an inexact SIMD sum in float.', columns)
    kinds = every_contender(tables[f"wide_sums/{isa}/65536"])
    caption = (
        '65,536 elements, by the kind of data. "Float" is an inexact loop in float on the usual data, in SIMD for\n'
        'sums. "Gelu" is gelu of normal(0, 3), and "Softmax" that of normal(0, 8). "Infinities" has one in 1,000.\n'
        '"Bits" are finite, with any exponent. Weights are the magnitudes of these.'
    )
    columns = {"Usual" if kind == OURS else kind.capitalize(): times for kind, times in kinds.items()}
    yield section("Sums of floats, running sums and samples", caption, columns)


def tensors(tables: Tables, isa: str) -> str:
    headings = {"add": "`op::add`", "swiglu": "`silu(a) * b`, fused", "copy": "A copy"}
    columns = {
        f"{heading}, {words}": {
            name: Timing(row[OURS].nanoseconds / row["dense"].nanoseconds, None)
            for name, row in tables[f"tensor_{call}/{isa}/{size}"].items()
        }
        for size, words in (("65536", "65,536"), ("32MiB", "32 MiB"))
        for call, heading in headings.items()
    }
    caption = (
        "The time on views, over that of the same call on arrays of as many elements. With slices, each operand is a\n"
        "third of every row of a matrix."
    )
    return section("Tensors", caption, columns)


def rows(tables: Tables, isa: str) -> str:
    columns = {
        f"{contender}, {cols:,}": column(tables[f"rows/{isa}/{cols}"], contender)
        for cols in (128, 4096, 50257)
        for contender in (OURS, TORCH)
    }
    caption = "By the length of a row, with a weight and a bias. Wrong results are of 2^22."
    return section("Softmax and norms", caption, columns)


def float_rows(tables: Tables, isa: str) -> str:
    caption = "Rows of 151,936 values from normal(0, 2), one at a time: the mean of 32, or the slowest of them."
    return section("Softmax to float", caption, every_contender(tables[f"float_rows/{isa}/151936"]))


def products(tables: Tables, isa: str) -> str:
    large, one_row = tables[f"products/{isa}/512x1024x1024"], tables[f"products/{isa}/128MiB"]
    caption = (
        "Nanoseconds a multiply-add, for 512 by 1,024 by 1,024, and for one row against 128 MiB of weights. Wrong\n"
        "results are of 2^19. From the third row on the call is `linear`; three rows have integers from 0 to 15,\n"
        "products that cancel in pairs, and an infinity in each row, and the last has `float` throughout."
    )
    columns = {
        OURS: column(large, OURS),
        "OpenBLAS, float": column(large, "sgemm"),
        "OpenBLAS, double": column(large, "dgemm"),
        TORCH: column(large, TORCH),
        f"{OURS}, one row": column(one_row, OURS),
        f"{TORCH}, one row": column(one_row, TORCH),
        "Only reading the weights": column(one_row, "read"),
    }
    return section("Matrix products", caption, columns)


def product_shapes(tables: Tables, isa: str) -> Iterator[str]:
    shapes = tables[f"products/{isa}/shapes"]
    caption = (
        "Nanoseconds a multiply-add. The few rows meet 256 by 1,024 weights in the cache, and the million a matrix of\n"
        "3 by 3. OpenBLAS is called once for each product of a batch."
    )
    columns = {name: column(shapes, name) for name in (OURS, "bfloat16", "float")}
    yield section("Products of other shapes", caption, columns | {"OpenBLAS, float": column(shapes, "sgemm")})
    caption = (
        "Nanoseconds a multiply-add, for 512 cubed, in bfloat16 but for the last two rows. Both factors are softmaxes\n"
        "of very wide scores, or causal attention weights. In a padded factor every other row is zero."
    )
    yield section("Products of awkward data", caption, {OURS: column(tables[f"products/{isa}/512x512x512"], OURS)})


def attention(tables: Tables, isa: str) -> str:
    best, held = tables[f"attention/{isa}/128"], tables["attention/AVX2/128"] if isa == "AVX-512" else {}
    caption = (
        "Milliseconds a call in bfloat16, causal, with heads 128 wide. The one query has 32 heads, over 4,096 keys\n"
        "in 8. Wrong results are of 2^21, and of 4,096. The later rows have the first one's shape: q is 0; q is 64\n"
        "times as large; a full mask hides the first 300 keys; every other query is all ties (one head, times 8)."
    )
    columns = {
        OURS: column(best, OURS),
        TORCH: column(best, TORCH),
        f"{OURS}, in float16": column(best, "float16"),
        f"{OURS}, held to AVX2": column(held, OURS),
        f"{TORCH}, held to AVX2": column(held, TORCH),
    }
    return section("Attention", caption, columns)


def gpt2(table: Table) -> str:
    lines = [[threads, *(f"{1e9 / row[c].nanoseconds:.0f}" for c in (OURS, TORCH))] for threads, row in table.items()]
    caption = "Tokens a second from distilgpt2 in float16, generating 32."
    return f"### GPT-2\n\n{caption}\n\n{markdown_table(['Threads', OURS, TORCH], lines)}"


def llama(table: Table) -> str:
    lines = []
    for work, row in table.items():
        ours, theirs = (1e9 / row[contender].nanoseconds for contender in (OURS, LLAMA_CPP))
        lines.append([work, f"{ours:.0f}", f"{theirs:.0f}", f"{ours / theirs:.2f}"])
    caption = "Tokens a second from SmolLM2-135M-Instruct in bfloat16, on one thread."
    return f"### Llama\n\n{caption}\n\n{markdown_table(['', OURS, LLAMA_CPP, 'Ratio'], lines)}"


def every_contender(table: Table) -> dict[str, Column]:
    return {contender: column(table, contender) for row in table.values() for contender in row}


def unusual_inputs(tables: Tables, isa: str) -> Iterator[str]:
    table = tables[f"any_input/{isa}/1MiB"]
    lines = []
    for kind in list(every_contender(table))[1:]:
        ratios = {name: row[kind].nanoseconds / row[OURS].nanoseconds for name, row in table.items()}
        slowest = max(ratios, key=ratios.__getitem__)
        lines.append([kind, number(geometric_mean(ratios.values())), f"{number(ratios[slowest])}, {slowest}"])
    caption = (
        f"The time of {len(table)} functions of `half16` over their usual time, on 1 MiB. `bits` are random bits. In\n"
        "a mix, one element in 2 or in 48 is a NaN, an infinity, zero, subnormal or huge."
    )
    yield f"### Unusual inputs\n\n{caption}\n\n{markdown_table(['Inputs', 'Geometric mean', 'Greatest'], lines)}"

    columns = every_contender(tables[f"tiny_bfloat16/{isa}/256KiB"])
    caption = "2^17 elements. The first input is usual, like a softmax of normal(0, 20) scores, or subnormal."
    yield section("Tiny inputs in bfloat16", caption, {"Usual": columns.pop(OURS)} | columns)

    table = tables[f"unusual_rows/{isa}/4096"]
    columns = {"Usual" if kind == OURS else kind.capitalize(): times for kind, times in every_contender(table).items()}
    caption = (
        "Rows of 4,096. With ties, every output is a midpoint, or for `softmax` 2^-60 from one. With half ties, about\n"
        "half are 2^-60 from one, among normal values. Tiny elements are near the least normal number, with an\n"
        "epsilon of 1. The sines are sin(πj / 4). The long row has 15 million elements."
    )
    yield section("Unusual rows", caption, columns)


def sections(tables: Tables) -> Iterator[str]:
    isa = best_isa(tables)
    yield from functions(tables, isa)
    yield long_arrays(tables)
    yield floats(tables, isa)
    yield from arrays(tables, isa)
    yield tensors(tables, isa)
    yield rows(tables, isa)
    yield float_rows(tables, isa)
    yield products(tables, isa)
    yield from product_shapes(tables, isa)
    yield attention(tables, isa)
    if "gpt2" in tables:
        yield gpt2(tables["gpt2"])
    if "llama" in tables:
        yield llama(tables["llama"])
    yield from unusual_inputs(tables, isa)
    for name, table in tables.items():
        if "/GPU/" in name:
            yield section(name, "On the GPU.", every_contender(table))
