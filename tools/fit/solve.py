"""Finds the float coefficients with which a kernel is right on the most inputs.

Least squares comes close. A linear program then moves the results as deep into their rounding intervals as it can, and
a seeded search among the floats nearby repairs the few inputs that the kernel's own rounding errors still spoil.

Nothing here calls BLAS or libm, whose last bits depend on the CPU, so every machine finds the same coefficients.
"""

import numpy as np
from numpy.typing import NDArray
from probe import Kernel
from scipy import sparse
from scipy.optimize import linprog
from targets import Bits, Reals, Targets

ULP = 2.0**-24  # errors are counted in this fraction of the result, which is about a float's rounding error
LEAST_DAMPING = 2.0**-24  # any less, and noise in the slopes steers
MARGINS = [(0.5, 16.0), (1.5, 4.0), (4.0, 0.5)]  # in ULP, each with the cost of falling short of it
WALKS = 10
STEPS_PER_WALK = 30
CANDIDATES_PER_STEP = 500


def dot(a: Reals, b: Reals) -> Reals:
    return np.asarray((a * b).sum(axis=-1))


def orthonormalize(rows: Reals) -> tuple[Reals, Reals]:
    """Returns q with orthonormal rows, and the lower triangle t for which q = t rows."""
    q, t = rows.copy(), np.eye(len(rows))
    for i in range(len(rows)):
        for j in [*range(i), *range(i)]:  # twice, because powers of x are nearly parallel
            overlap = dot(q[i], q[j])
            q[i] -= overlap * q[j]
            t[i] -= overlap * t[j]
        length = np.sqrt(dot(q[i], q[i]))
        q[i] /= length
        t[i] /= length
    return q, t


def slopes(kernel: Kernel, c: Reals, inputs: Bits) -> Reals:
    """The derivative of each result by each coefficient, from central differences."""
    size = np.abs(kernel.evaluate(c, inputs)) + 2.0**-25

    def slope(axis: Reals, step: float) -> Reals:
        return (kernel.evaluate(c + step * axis, inputs) - kernel.evaluate(c - step * axis, inputs)) / (2 * step)

    # A first, rough slope finds the step that moves the results by enough to measure and too little to bend.
    return np.array(
        [slope(axis, 2.0**-20 / max(1, np.abs(slope(axis, 2.0**-40) / size).mean())) for axis in np.eye(len(c))]
    )


def least_squares(kernel: Kernel, targets: Targets, c: Reals, free: NDArray[np.bool_], steps: int) -> Reals:
    """Levenberg-Marquardt, on one input in five. Skips overflows and flat stretches, where kernels clamp."""
    chosen = np.flatnonzero((np.bincount(targets.expected)[targets.expected] < 512) & (np.abs(targets.exact) < 65520))[
        ::5
    ]
    inputs, exact = targets.inputs[chosen], targets.exact[chosen]
    size = np.maximum(np.abs(exact), 2.0**-14)

    def misses(c: Reals) -> Reals:
        """The relative error, flattened to its fourth root where it is large."""
        error = (kernel.evaluate(c, inputs) - exact) / size
        return np.asarray(error * flattening(error))

    def flattening(error: Reals) -> Reals:
        root = np.sqrt(np.sqrt(1 + np.abs(error)))
        return np.asarray(1 / (root * root * root))

    damping, miss = 1.0, misses(c)
    for _ in range(steps):
        error = (kernel.evaluate(c, inputs) - exact) / size
        rows = slopes(kernel, c, inputs) / size * flattening(error) * (1 - 0.75 * np.abs(error) / (1 + np.abs(error)))
        rows[~free] = 0
        lengths = np.sqrt(dot(rows, rows)) + 2.0**-40
        while damping < 2.0**20:
            q, t = orthonormalize(np.hstack([rows, np.diag(lengths * damping)]))
            trial = c - dot(t.T, dot(q[:, : len(miss)], miss))
            trial_miss = misses(trial)
            if dot(trial_miss, trial_miss) < dot(miss, miss):
                break
            damping *= 4
        else:
            break
        converged = damping <= LEAST_DAMPING and dot(trial_miss, trial_miss) > 0.999 * dot(miss, miss)
        c, miss, damping = trial, trial_miss, max(damping / 4, LEAST_DAMPING)
        if converged:
            break
    return c


class Neighbourhood:
    """The inputs near the edge of their interval, and how a change of coefficients moves their results."""

    def __init__(self, kernel: Kernel, targets: Targets, c: Reals) -> None:
        y = kernel.evaluate(c, targets.inputs)
        ulp = np.maximum(np.abs(targets.exact), 2.0**-25) * ULP
        above, below = (targets.high - y) / ulp, (y - targets.low) / ulp
        room = np.minimum(above, below)
        near = np.argsort(room, kind="stable")[:2000]
        self.inputs, self.expected, self.room = targets.inputs[near], targets.expected[near], room[near]
        outward = np.where(above < below, 1, -1)[near]
        # One unit along a row of `directions` moves these results by one ULP, root mean square.
        # The diagonal bounds a direction that moves none of them, such as scaling both halves of a quotient.
        scale = np.sqrt(len(near))
        rows = slopes(kernel, c, self.inputs) * outward / ulp[near]
        q, t = orthonormalize(np.hstack([rows, np.diag(scale * 2.0**8 / (np.abs(c) + 2.0**-6))]))
        self.pressure, self.directions = q[:, : len(near)] * scale, t * scale

    def shortfall(self) -> float:
        return sum(cost * float(np.maximum(margin - self.room, 0).sum()) for margin, cost in MARGINS)

    def widest_margins(self, reach: float) -> Reals:
        """The step of at most `reach` in each direction that leaves the least shortfall."""
        count = len(self.directions)
        close = np.flatnonzero(self.room < 4 + reach * np.abs(self.pressure).sum(axis=0))[:300]
        rows = np.tile(self.pressure.T[close], (len(MARGINS), 1))
        result = linprog(
            np.concatenate([np.zeros(count), *(np.full(len(close), cost) for _, cost in MARGINS)]),
            A_ub=sparse.hstack([sparse.coo_array(rows), -sparse.eye_array(len(rows))]),
            b_ub=np.concatenate([self.room[close] - margin for margin, _ in MARGINS]),
            bounds=[(-reach, reach)] * count + [(0, None)] * len(rows),
            method="highs-ds",
        )
        if not result.success:
            return np.zeros(count)
        # Snapped to a grid, the step does not depend on the solver's last bits.
        return dot(self.directions.T, np.round(result.x[:count] * 4096) / 4096)


def nearest_floats(candidates: Reals, directions: Reals) -> Reals:
    """Rounds from the last coefficient to the first, and lets the earlier ones make up for each rounding."""
    for i in reversed(range(len(directions))):
        rounded = candidates[:, i].astype(np.float32).astype(np.float64)
        candidates += np.outer(rounded - candidates[:, i], directions[i] / directions[i, i])
        candidates[:, i] = rounded
    return candidates


def search(kernel: Kernel, targets: Targets, c: Reals) -> Reals:
    """Random walks from c over float coefficients. Returns those with the fewest inputs wrong."""
    near = Neighbourhood(kernel, targets, c)
    inputs, expected = near.inputs[:200], near.expected[:200]
    random = np.random.Generator(np.random.PCG64(16))
    best, fewest = c, len(targets.inputs) + 1
    for _ in range(WALKS):
        here, wrong_here = c, len(inputs)
        for _ in range(STEPS_PER_WALK):
            reach = np.ldexp(1.0, random.integers(-5, 4, size=(CANDIDATES_PER_STEP, 1)))
            moves = dot((random.random((CANDIDATES_PER_STEP, len(c))) - 0.5)[:, None, :], near.directions.T) * reach
            candidates = nearest_floats(here + moves, near.directions)
            counts = kernel.count_wrong(candidates, inputs, expected, wrong_here)
            if counts.min() <= wrong_here:
                here, wrong_here = candidates[counts.argmin()], int(counts.min())
            if wrong_here < fewest:
                missed = kernel.wrong(here, targets.inputs, targets.expected)
                if missed.sum() < fewest:
                    best, fewest = here, int(missed.sum())
                if fewest == 0:
                    return best
                new = missed & ~np.isin(targets.inputs, inputs)
                inputs = np.concatenate([targets.inputs[new], inputs])
                expected = np.concatenate([targets.expected[new], expected])
                wrong_here = int(missed.sum())
    return best


def solve(kernel: Kernel, targets: Targets, sizes: list[int]) -> Reals:
    # Raising the degree a step at a time keeps a quotient from wandering into a pole.
    degrees = np.concatenate([np.arange(size) for size in sizes])
    c = (degrees == 0).astype(np.float64)
    for degree in range(min(3, max(sizes))):
        c = least_squares(kernel, targets, c, degrees <= degree, 12)
    c = least_squares(kernel, targets, c, degrees >= 0, 200)
    near, reach = Neighbourhood(kernel, targets, c), 4.0
    for _ in range(16):
        trial = c + near.widest_margins(reach)
        moved = Neighbourhood(kernel, targets, trial)
        if moved.shortfall() < near.shortfall() - 0.01:
            c, near = trial, moved
        elif (reach := reach / 4) < 0.1:
            break
    return search(kernel, targets, c)
