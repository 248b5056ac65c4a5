"""gpt2_speed.py FOLDER: times distilgpt2 in tools/gpt2 and in this Python's transformers, and adds gpt2.csv there."""

import csv
import re
import subprocess
import sys
from pathlib import Path

from timings import OURS, ROOT, TORCH

PROMPT = "The first computers were"
TOKENS = "32"
THREADS = ["1", "2"]


def our_tokens_a_second(threads: str) -> float:
    command = [str(ROOT / "tools/gpt2"), PROMPT, "--tokens", TOKENS, "--threads", threads]
    reports = "".join(subprocess.check_output(command, text=True) for _ in range(3))
    return max(float(rate) for rate in re.findall(r"^generated: .* ([\d.]+) a second", reports, re.MULTILINE))


def main(folder: Path) -> None:
    peer = [sys.executable, "-B", str(Path(__file__).with_name("gpt2_peer.py")), PROMPT, TOKENS, *THREADS]
    version, *theirs = subprocess.check_output(peer, text=True).split()
    (folder / "transformers.version").write_text(f"transformers {version}")
    with (folder / "gpt2.csv").open("w", newline="") as file:
        for threads, their_rate in zip(THREADS, theirs, strict=True):
            for contender, rate in (OURS, our_tokens_a_second(threads)), (TORCH, float(their_rate)):
                csv.writer(file).writerow(["gpt2", threads, contender, 1e9 / rate, ""])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
