"""Prints the timings of a full benchmark run as the Markdown that docs/performance.md holds."""

import argparse
import platform
import re
from pathlib import Path

import plot
from headlines import headlines
from sections import sections
from timings import ROOT, best_isa, read_tables

BEGIN = "<!-- tools/bench --write replaces everything from here... -->"
END = "<!-- ...to here. -->"


def cpu_name() -> str:
    """A virtual machine may give only the brand, so the family and the model are named too."""
    fields = dict(re.findall(r"^(.+?)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE))
    if "model name" not in fields:
        return platform.machine()
    return f"{fields['model name']} (family {fields.get('cpu family')}, model {fields.get('model')})"


def setting(folder: Path, isa: str) -> str:
    software = [path.read_text().strip() for path in sorted(folder.glob("*.version"))] + [" ".join(platform.libc_ver())]
    return f"**CPU:** {cpu_name()}, with {isa}.\n\n**With:** {', '.join(software)}."


def write_between_markers(page: Path, text: str) -> None:
    before, _, rest = page.read_text().partition(BEGIN)
    _, end, after = rest.partition(END)
    if not end:
        raise SystemExit(f"half16: {page} lacks the lines {BEGIN} and {END}")
    page.write_text(f"{before}{BEGIN}\n\n{text}\n\n{END}{after}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the benchmark programs saved their results")
    parser.add_argument("--plot", action="store_true", help="also redraw docs/speed.svg")
    parser.add_argument(
        "--write", action="store_true", help="also do that, and rewrite that page and the README's figures"
    )
    arguments = parser.parse_args()
    if not (arguments.folder / "half16_bench.csv").is_file():
        parser.error(f"{arguments.folder} holds no results: run tools/bench")

    tables = read_tables(arguments.folder)
    isa = best_isa(tables)
    text = "\n\n".join([setting(arguments.folder, isa), *sections(tables)])
    print(f"\n{text}")
    if arguments.write:
        write_between_markers(ROOT / "docs/performance.md", text)
        write_between_markers(ROOT / "README.md", f"{cpu_name()}, one core, {isa}:\n\n{headlines(tables)}")
    if arguments.write or arguments.plot:
        title = f"The core functions in cache, one mark each: one thread, {isa}"
        (ROOT / "docs/speed.svg").write_text(plot.draw(tables[f"core/{isa}/8192"], title))


if __name__ == "__main__":
    main()
