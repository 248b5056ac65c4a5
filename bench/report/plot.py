"""Draws speed against wrong results as SVG, in colours that read on white and on black."""

import math
from statistics import geometric_mean

from timings import OURS, TORCH, Table

WIDTH, HEIGHT = 740, 400
LEFT, RIGHT, TOP, BOTTOM = 70, 540, 40, 345
INK = "#7a828c"
SERIES = {  # Colour, and the marker's outline about its centre.
    OURS: ("#1f9d55", "m-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0"),
    "full table": ("#a371f7", "m-4-4h8v8h-8z"),
    "SLEEF": ("#2f81f7", "m0-5l5 9h-10z"),
    "Eigen": ("#c98a00", "m0 5l5-9h-10z"),
    TORCH: ("#e5534b", "m0-6l5 6-5 6-5-6z"),
    "glibc": (INK, "m-5-2h3v-3h4v3h3v4h-3v3h-4v-3h-3z"),
}
Point = tuple[int, float]  # Wrong results, and elements a nanosecond.


def points_of(table: Table, series: str) -> list[Point]:
    contenders = ["table", "gather"] if series == "full table" else [series]
    points = []
    for row in table.values():
        if timings := [row[name] for name in contenders if name in row]:
            best = min(timings, key=lambda timing: timing.nanoseconds)
            points.append((best.wrong or 0, 1 / best.nanoseconds))
    return points


def text(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{words}</text>'


def grid_line(path: str) -> str:
    return f'<path d="{path}" stroke="{INK}" stroke-opacity=".25"/>'


def draw(table: Table, title: str) -> str:
    drawn = {series: points for series in SERIES if (points := points_of(table, series))}
    speeds = [speed for points in drawn.values() for _, speed in points]
    slowest, fastest = min(speeds) / 1.3, max(speeds) * 1.3
    zero_band = 110  # A log axis has no 0, so it gets a band, with a column for each series.

    def x_of(wrong: int, column: int = 0) -> float:
        if wrong == 0:
            return LEFT + 12 + 14 * column
        return LEFT + zero_band + (RIGHT - LEFT - zero_band) * math.log(wrong, 1 << 16)

    def y_of(speed: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * math.log(speed / slowest, fastest / slowest)

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" width="{WIDTH}" '
        f'font-family="sans-serif" font-size="13" fill="{INK}"><title>{title}</title>',
        text(LEFT, 24, title, "start"),
        f'<path d="M{LEFT} {TOP}h94V{BOTTOM}h-94z" fill-opacity=".1"/>',
        text(LEFT + 47, BOTTOM + 18, "0"),
        text((LEFT + RIGHT) / 2, BOTTOM + 42, "Wrong results, of 65,536 inputs"),
        f'<g transform="rotate(-90)">{text(-(TOP + BOTTOM) / 2, 20, "Elements a nanosecond (higher is faster)")}</g>',
    ]
    for wrong in 1, 10, 100, 1000, 10000:
        parts += [grid_line(f"M{x_of(wrong):.0f} {TOP}V{BOTTOM}"), text(x_of(wrong), BOTTOM + 18, f"{wrong:,}")]
    for speed in (digit * 10.0**power for power in range(-3, 3) for digit in (1, 2, 5)):
        if slowest <= speed <= fastest:
            y = y_of(speed)
            parts += [grid_line(f"M{LEFT} {y:.0f}H{RIGHT}"), text(LEFT - 8, y + 4, f"{speed:g}", "end")]
    parts.append(text(RIGHT + 20, TOP + 10, "Geometric mean speed", "start"))
    for column, (series, points) in enumerate(drawn.items()):
        colour, marker = SERIES[series]
        legend_y = TOP + 34 + 24 * column
        centres = [(x_of(wrong, column), y_of(speed)) for wrong, speed in points] + [(RIGHT + 26, legend_y)]
        path = "".join(f"M{x:.0f} {y:.0f}{marker}" for x, y in centres)
        parts.append(f'<path d="{path}" fill="{colour}" fill-opacity=".6" stroke="{colour}"/>')
        label = series if len(points) == len(table) else f"{series} ({len(points)} of {len(table)})"
        parts.append(text(RIGHT + 40, legend_y + 4, label, "start"))
        parts.append(text(WIDTH - 12, legend_y + 4, f"{geometric_mean(speed for _, speed in points):.2f}", "end"))
    return "\n".join([*parts, "</svg>\n"])
