"""Shows half16 and half16x2 as numbers in gdb. Load it with `source half16_printers.py`."""

import math
import struct
from collections.abc import Iterator
from decimal import ROUND_HALF_EVEN, ROUND_UP, Context, Decimal

import gdb.printing  # type: ignore[import-untyped]

SIGN = 0x8000
ALL_WHOLE_FROM = 1024
ROUNDERS = [Context(digits, mode) for digits in range(1, 6) for mode in (ROUND_HALF_EVEN, ROUND_UP)]


def shortest_decimal(value: float) -> Decimal:
    """The nearest of the shortest decimals that read back. Above a power of two, a farther one may be alone in that."""
    candidates = (rounder.create_decimal_from_float(value) for rounder in ROUNDERS)
    return next(decimal for decimal in candidates if struct.pack("e", float(decimal)) == struct.pack("e", value))


def half_to_string(bits: int) -> str:
    """The text that h16::to_string gives."""
    sign = "-" if bits & SIGN else ""
    (value,) = struct.unpack("e", struct.pack("H", bits & ~SIGN))
    if not math.isfinite(value) or value >= ALL_WHOLE_FROM:
        return f"{sign}{value:.0f}"
    decimal = shortest_decimal(value).normalize()
    scientific = f"{float(decimal):.{len(decimal.as_tuple().digits) - 1}e}"
    return sign + min(f"{decimal:f}", scientific, key=len)


class HalfPrinter:
    def __init__(self, value: gdb.Value) -> None:
        self._value = value

    def to_string(self) -> str:
        return half_to_string(int(self._value["bits_"]))


class PairPrinter:
    def __init__(self, value: gdb.Value) -> None:
        self._value = value

    def children(self) -> Iterator[tuple[str, gdb.Value]]:
        yield "lo", self._value["lo_"]
        yield "hi", self._value["hi_"]


def register() -> None:
    printers = gdb.printing.RegexpCollectionPrettyPrinter("half16")
    printers.add_printer("half16", "^h16::half16$", HalfPrinter)
    printers.add_printer("half16x2", "^h16::half16x2$", PairPrinter)
    gdb.printing.register_pretty_printer(None, printers, replace=True)


register()
