"""Finds float coefficients with which a polynomial in t passes through given intervals: one piece of a function.

A linear program puts it as deep inside the intervals as it can be. A seeded search among the floats nearby then decides
the inputs that the rounding errors of Horner's rule still spoil.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from probe import Pieces
from scipy.optimize import linprog
from solve import ULP, dot, nearest_floats, orthonormalize
from targets import Reals

WIDEST_MARGIN = 4096  # in ULP
FIRST_CONSTRAINTS = 48
MOST_GIVEN_UP = 4
STEPS = 300
CANDIDATES_PER_STEP = 200


@dataclass(frozen=True)
class Deepest:
    coefficients: Reals
    directions: Reals  # One unit along a row moves the values by one ULP, root mean square.
    room: Reals  # For each interval, in ULP.


def deepest(t: Reals, low: Reals, high: Reals, degree: int) -> Deepest:
    """The polynomial that stays furthest inside the intervals, which are sorted by t."""
    inner, outer = np.minimum(np.abs(low), np.abs(high)), np.maximum(np.abs(low), np.abs(high))
    # An interval that reaches 0 or infinity has no size of its own.
    largest = max(inner.max(), min(outer.min(), 1), 2.0**-30)
    ulp = np.clip(outer, 2.0**-30, largest) * ULP
    low, high = np.maximum(low, -2 * largest) / ulp, np.minimum(high, 2 * largest) / ulp
    weight = np.clip((high - low) / 2, 2.0**-4, WIDEST_MARGIN)

    chosen = np.unique(np.searchsorted(t, np.linspace(t[0], t[-1], FIRST_CONSTRAINTS)))
    terms = min(degree + 1, len(np.unique(t[chosen])))
    powers = np.cumprod([np.ones(len(t)), *[t] * (terms - 1)], axis=0) / ulp
    directions = orthonormalize(powers[:, chosen])[1] * np.sqrt(len(chosen))
    rows = np.array([dot(powers.T, direction) for direction in directions])
    start = dot(rows[:, chosen], (low + high)[chosen] / 2) / len(chosen)
    middle = dot(rows.T, start)
    while True:
        result = linprog(
            [0] * terms + [-WIDEST_MARGIN],
            A_ub=np.column_stack([np.vstack([rows.T[chosen], -rows.T[chosen]]), np.tile(weight[chosen], 2)]),
            b_ub=np.concatenate([(high - middle)[chosen], (middle - low)[chosen]]),
            bounds=(None, None),
            method="highs-ds",
        )
        # Snapped to a grid, the step does not depend on the solver's last bits.
        step = np.round(result.x[:terms] * 4096) / 4096
        values = middle + dot(rows.T, step)
        room = np.minimum(high - values, values - low)
        depth = room / weight
        missed = np.flatnonzero(depth < depth[chosen].min() - 2.0**-16)
        if len(missed) == 0:
            padding = (0, degree + 1 - terms)
            return Deepest(
                np.pad(dot(directions.T, start + step), padding), np.pad(directions, [(0, 0), padding]), room
            )
        # The worst of each stretch, since neighbours add little.
        worst = [part[depth[part].argmin()] for part in np.array_split(missed, min(len(missed), 24))]
        chosen = np.union1d(chosen, worst)


def depth(cases: Reals, degree: int) -> Deepest:
    """As `deepest`, where the ends are floats: reals half a float further out round to them."""
    t, low, high = cases
    return deepest(t, low - np.abs(low) * ULP / 2, high + np.abs(high) * ULP / 2, degree)


def search(probe: Pieces, cases: Reals, found: Deepest) -> Reals | None:
    """Float coefficients near those found that miss no interval."""
    close_first = np.ascontiguousarray(cases[:, np.argsort(found.room, kind="stable")])
    random = np.random.Generator(np.random.PCG64(16))
    for _ in range(STEPS if found.room.min() > -2 else 0):
        reach = np.ldexp(1.0, random.integers(-3, 7, size=(CANDIDATES_PER_STEP, 1)))
        moves = (random.random((CANDIDATES_PER_STEP, 1, len(found.directions))) - 0.5) * reach[:, None]
        moves[0] = 0
        candidates = nearest_floats(found.coefficients + dot(moves, found.directions.T), found.directions)
        if (row := probe.first_inside(candidates, close_first)) < len(candidates):
            return np.asarray(candidates[row] + 0.0)
    return None


def fit_piece(probe: Pieces, cases: Reals, degree: int) -> Reals:
    """Tries lower degrees too, which cancel less. Failing that, it gives up the interval that is most in the way."""
    cases = cases[:, np.lexsort(cases[::-1])]
    cases = cases[:, np.append(True, np.diff(cases).any(axis=0))]
    for _ in range(MOST_GIVEN_UP + 1):
        for lower in range(degree, -1, -1):
            found = depth(cases, lower)
            if (coefficients := search(probe, cases, found)) is not None:
                return np.pad(coefficients, (0, degree - lower))
            if found.room.min() < 0:
                break
        found = depth(cases, degree)
        options = [np.delete(cases, i, axis=1) for i in np.argsort(found.room, kind="stable")[: degree + 3]]
        cases = max(options, key=lambda option: np.round(depth(option, degree).room.min(), 2))
    return nearest_floats(found.coefficients[None, :], found.directions).ravel()


def fit_table(probe: Pieces, inputs: NDArray[np.uint16], expected: NDArray[np.uint16]) -> Reals:
    """A row for each power, and a column for each piece."""
    piece, t, low, high = rows = probe.intervals(inputs, expected)
    table = np.zeros((probe.degree + 1, probe.count))
    for i in range(probe.count):
        inside = (piece == i) & (low <= high) & np.isfinite(t)
        if inside.any():
            table[:, i] = fit_piece(probe, rows[1:, inside], probe.degree)
    return table
