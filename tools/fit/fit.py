"""Fits the kernels' coefficients and pieces, and writes the generated headers under include/half16/detail."""

import argparse
import sys
import tempfile
from pathlib import Path

import cubics
import numpy as np
import pieces
import probe
import spec
from solve import solve
from targets import Bits, targets_of

# Each correction costs every call a comparison. Past a few, a better kernel is cheaper.
MOST_CORRECTIONS = 8


def corrections(name: str, inputs: Bits, results: Bits) -> list[float]:
    """Each input that a fit leaves wrong, followed by its result."""
    listed = " ".join(f"0x{x:04x}" for x in inputs[:12])
    if len(inputs) > MOST_CORRECTIONS:
        sys.exit(f"{name}: {len(inputs)} inputs stay wrong ({listed}). Add a coefficient, or round less often.")
    print(f"{name}: {len(inputs)} corrections {listed}", flush=True)
    return list(np.column_stack([inputs, results]).view(np.float16).ravel().tolist())


def corrections_of(fit: spec.Fit) -> str:
    return f"corrections<struct {fit.kernel}_kernel>"


def fit_kernel(kernel: probe.Kernel, fit: spec.Fit) -> spec.Constants:
    targets, sizes = targets_of(fit.formula), list(fit.arrays.values())
    found = solve(kernel, targets, sizes)
    parts = np.split(found, np.cumsum(sizes)[:-1])
    constants = {name: part.tolist() for name, part in zip(fit.arrays, parts, strict=True)}
    wrong = kernel.wrong(found, targets.inputs, targets.expected)
    if listed := corrections(fit.kernel, targets.inputs[wrong], targets.expected[wrong]):
        constants[corrections_of(fit)] = listed
    return constants


def fit_pieces(body: probe.Pieces, fit: spec.Fit, table: spec.Table) -> str:
    targets = targets_of(fit.formula)
    inputs = np.append(targets.inputs, list(targets.zeros)).astype(np.uint16)
    expected = np.append(targets.expected, [0x8000 * negative for negative in targets.zeros.values()]).astype(np.uint16)
    body.values[:] = pieces.fit_table(body, inputs, expected).ravel()
    rows = map(spec.words, body.values.reshape(-1, min(table.count, 8)))
    text = spec.strings(
        f"piece_table<{table.arguments}>", "alignas(64) HALF16_HIDDEN static constexpr char32_t values", rows
    )
    wrong = body.results(inputs) != expected
    if listed := corrections(f"{fit.kernel} in {table.count} pieces", inputs[wrong], expected[wrong]):
        text += spec.array(f"corrections<in_pieces<{table.arguments}>>", listed)
    return text


def fit_cubics(fit: spec.Fit) -> str:
    runs = cubics.cover(targets_of(fit.formula))
    print(f"{fit.kernel}: {len(runs)} runs of cubics", flush=True)
    rows = (f"\\x{run.first:04x}{spec.words(run.cubic)}" for run in runs)
    member = "static constexpr bool exist = true;\n  static constexpr char32_t runs"
    return spec.strings(f"cubics<struct {fit.kernel}_kernel>", member, rows)


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/fit/run", description=__doc__)
    parser.add_argument("kernels", nargs="*", type=str.lower, help="fit only these, and keep the rest (default: all)")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file would change")
    options = parser.parse_args()

    fits = spec.read_fits()
    if unknown := set(options.kernels) - {fit.kernel for fit in fits}:
        parser.error(f"no kernel with a `// fit` line is named {', '.join(sorted(unknown))}")
    known = spec.read_constants() if options.kernels else {}
    tables, runs = (
        {name: text for name, text in spec.read_blocks(path).items() if options.kernels and name not in options.kernels}
        for path in (spec.FITTED_PIECES, spec.FITTED_CUBICS)
    )
    constants: spec.Constants = {}
    with tempfile.TemporaryDirectory() as folder:
        library = probe.build(fits, Path(folder))
        all_tables = [table for fit in fits for table in fit.tables]
        for index, fit in enumerate(fits):
            fitted_already = all(len(known.get(name, [])) == size for name, size in fit.arrays.items())
            if fitted_already and fit.kernel not in options.kernels:
                constants |= {name: known[name] for name in [*fit.arrays, corrections_of(fit)] if name in known}
            else:
                constants |= fit_kernel(probe.Kernel(library, index, fit), fit)
            probe.install(library, {name: constants[name] for name in fit.arrays})
            if fit.kernel not in tables:
                bodies = ((probe.Pieces(library, all_tables.index(table), table), table) for table in fit.tables)
                tables[fit.kernel] = "".join(fit_pieces(body, fit, table) for body, table in bodies)

    headers = {
        spec.FITTED: spec.header("usual_inputs.hpp", (spec.array(name, values) for name, values in constants.items())),
        spec.FITTED_PIECES: spec.header("pieces.hpp", (tables[fit.kernel] for fit in fits if fit.tables)),
        spec.FITTED_CUBICS: spec.header(
            "cubic_run.hpp", (runs.get(fit.kernel) or fit_cubics(fit) for fit in fits if fit.has_cubics)
        ),
    }
    for path, text in headers.items():
        if not options.check:
            (spec.INCLUDE / path).write_text(text)
        elif text != (spec.INCLUDE / path).read_text():
            sys.exit(f"{path} is not what the generator makes. Run tools/fit/run.")


if __name__ == "__main__":
    main()
