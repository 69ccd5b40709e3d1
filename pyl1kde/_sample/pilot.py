"""A smooth guess at the density behind intervals, which says where in each its rows lie.

The log density is a cubic spline on some scale, with a penalty on its third derivative, so the
smoothest guess is a normal curve on that scale. It maximises the intervals' own likelihood, and
the scale and the penalty are those of the greatest marginal likelihood, by Laplace's method.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from pyl1kde._sample.sample import crowding_levels
from pyl1kde._sample.scales import Scale
from pyl1kde._typing import Floats, Ints

_ANCHORS, _CELLS, _KNOTS = 128, 160, 24
# The nodes of an open tail, in lengths of the range of the finite ends.
_TAIL = 3 * np.linspace(0, 1, 65)[1:] ** 1.7
_PENALTIES = 10.0 ** np.arange(3, -6, -1)
# The search for the penalty ends once the log marginal likelihood has fallen this far.
_FALL = 5.0
# Precisions: of a vague prior on every parameter, and of a barrier against a tail that turns up.
_VAGUE, _BARRIER = 1e-2, 1e6
# More rows would change no guess, and would drown the penalty in round-off.
_MOST_ROWS = 1e7
_MOST_STEPS, _LEAST_GAIN = 40, 0.005


class Spans(NamedTuple):
    """Intervals with their ends moved to a few `anchors`, among which an atom stands twice.

    Each distinct span runs from anchor `first` to `last`. `owners` gives each interval's span.
    """

    anchors: Floats
    atoms: Floats
    first: Ints
    last: Ints
    owners: Ints

    @classmethod
    def of(cls, low: Floats, high: Floats, atoms: Floats) -> "Spans":
        """Only an atom may have equal ends. An interval holds no atom that is on its end."""
        ends = np.unique(np.append(low, high))
        if len(ends) > _ANCHORS:
            ranks = (len(ends) - 3) * crowding_levels(_ANCHORS)
            ends = ends[np.r_[0, 1 + ranks.round().astype(np.intp), -1]]
        anchors = np.sort(np.append(np.union1d(ends, atoms), atoms))
        halves = np.nan_to_num((anchors[1:] + anchors[:-1]) / 2)
        first, last = halves.searchsorted(low, "right"), halves.searchsorted(high, "left")
        # A narrow interval takes the gap in which it lies.
        gap = (anchors.searchsorted((low + high) / 2 + 0.0, "right") - 1).clip(0, len(halves) - 1)
        gap = np.where(low == high, anchors.searchsorted(low), gap)
        first, last = np.where(first < last, (first, last), (gap, gap + 1))
        codes, owners = np.unique(first * len(anchors) + last, return_inverse=True)
        return cls(anchors, atoms, codes // len(anchors), codes % len(anchors), owners)


@dataclass(frozen=True, eq=False)
class _Cells:
    """Cells on one scale, with the spline's terms in each.

    The parameters are the second derivative at each knot, a slope, and one for each atom.
    """

    scale: Scale
    nodes: Floats
    log_widths: Floats
    terms: Floats
    roughness: Floats
    open_knots: Ints
    atom_cells: Ints
    first: Ints
    last: Ints

    @classmethod
    def on(cls, scale: Scale, spans: Spans) -> "_Cells":
        y = scale.forward(spans.anchors)
        finite, is_open = np.unique(y[np.isfinite(y)]), np.isinf(y[[0, -1]])
        low, high = finite[[0, -1]]
        lower, middle, upper = np.quantile(finite, [0.1, 0.5, 0.9])
        unit, even = (upper - lower) / 3, np.linspace(low, high, _CELLS)
        tails = low - (high - low) * _TAIL * is_open[0], high + (high - low) * _TAIL * is_open[1]
        others = np.unique(np.concatenate([even, *tails]))
        nodes = np.append(y.clip(others[0], others[-1]), others[1:-1])
        order = np.argsort(nodes, kind="stable")
        nodes, places = nodes[order], np.argsort(order)[: len(y)]

        # Knots follow half the length and half the anchors, which crowd where detail can be seen.
        progress = np.linspace(0, 1, len(finite)) + (finite - low) / (high - low)
        knots = (np.interp(np.linspace(0, 2, _KNOTS), progress, finite) - middle) / unit
        z = ((nodes[1:] + nodes[:-1]) / 2 - middle) / unit
        atom_cells = places[spans.anchors.searchsorted(spans.atoms)]
        is_atom = np.arange(len(z))[:, None] == atom_cells
        terms = np.column_stack([_bends(z, knots), z, is_atom])
        terms[atom_cells, : _KNOTS + 1] = 0
        widths = np.diff(nodes) / unit + is_atom.any(axis=1)
        steps = np.diff(np.eye(_KNOTS, terms.shape[1]), axis=0) / np.sqrt(np.diff(knots))[:, None]
        return cls(
            scale,
            nodes,
            np.log(widths + 1e-300),
            terms,
            steps.T @ steps,
            np.array([0, _KNOTS - 1])[is_open],
            atom_cells,
            places[spans.first],
            places[spans.last],
        )

    def masses(self, parameters: Floats) -> Floats:
        logs = self.terms @ parameters + self.log_widths
        masses = np.exp(logs - logs.max())
        return np.asarray(masses / masses.sum())

    def within_spans(self, values: Floats) -> Floats:
        sums = np.concatenate([np.zeros_like(values[:1]), np.cumsum(values, axis=0)])
        return np.asarray(sums[self.last] - sums[self.first])


def _bends(z: Floats, knots: Floats) -> Floats:
    """For each knot, the curve that is level at 0 and whose second derivative is its hat."""
    x, k = z[:, None], knots
    # A ramp from a knot runs away from 0, so that no large cubes cancel there.
    ramps = np.maximum(np.where(k < 0, k - x, x - k), 0) ** 3 / 6
    slopes = np.diff(np.eye(len(k)), axis=0, prepend=np.eye(1, len(k)), append=np.eye(len(k))[-1:])
    slopes[1:-1] /= np.diff(k)[:, None]
    at_zero = np.array([np.interp(0, k, hat) for hat in np.eye(len(k))])
    smooth = x**2 / 2 * at_zero + x**3 / 6 * slopes[k.searchsorted(0)]
    return np.asarray(ramps @ np.diff(slopes, axis=0) + smooth)


@dataclass(frozen=True, eq=False)
class Pilot:
    """The guess, with the log marginal likelihood of its scale and penalty."""

    spans: Spans
    cells: _Cells
    penalty: float
    parameters: Floats
    evidence: float = -np.inf

    @classmethod
    def best(cls, spans: Spans, scales: Iterator[Scale], counts: Floats) -> "Pilot":
        """`counts` gives each interval's share of the effective number of rows."""
        rows, tried = _rows_by_span(spans, counts), []
        for scale in scales:
            cells, top = _Cells.on(scale, spans), -np.inf
            pilot = cls(spans, cells, 0.0, np.zeros(cells.terms.shape[1]))
            for penalty in _PENALTIES:
                tried.append(pilot := replace(pilot, penalty=penalty)._fitted(rows))
                if not pilot.evidence > (top := max(top, pilot.evidence)) - _FALL:
                    break
        return max(tried, key=lambda pilot: pilot.evidence - pilot.cells.scale.price)

    def refitted(self, counts: Floats) -> "Pilot":
        """The guess from other counts, on the same scale and under the same penalty."""
        return self._fitted(_rows_by_span(self.spans, counts))

    def _fitted(self, rows: Floats) -> "Pilot":
        """Newton's method, with the steps halved until they gain."""
        cells, theta = self.cells, self.parameters
        prior = self.penalty * cells.roughness + _VAGUE * np.eye(len(theta))
        # A curvature's vagueness is shared among the knots, and fades with the penalty.
        prior[range(_KNOTS), range(_KNOTS)] -= _VAGUE * (1 - min(self.penalty, 1) / _KNOTS)

        def merit(theta: Floats) -> float:
            upturns = np.maximum(theta[cells.open_knots], 0)
            likelihood = rows @ np.log(cells.within_spans(cells.masses(theta)) + 1e-13)
            return float(likelihood - (theta @ prior @ theta + _BARRIER * upturns @ upturns) / 2)

        reached = merit(theta)
        for _ in range(_MOST_STEPS):
            score, information = _derivatives(cells, theta, rows)
            barrier = np.zeros(len(theta))
            barrier[cells.open_knots] = _BARRIER * (theta[cells.open_knots] > 0)
            slope = score - prior @ theta - barrier * theta
            step = np.linalg.solve(information + prior + np.diag(barrier), slope)
            if not slope @ step > _LEAST_GAIN:
                break
            trials = (theta + step / 2**halvings for halvings in range(30))
            if (better := next((each for each in trials if merit(each) > reached), None)) is None:
                break
            theta, reached = better, merit(better)
        narrowing = np.linalg.slogdet(information + prior)[1] - np.linalg.slogdet(prior)[1]
        evidence = float(np.nan_to_num(reached - narrowing / 2, nan=-np.inf))
        return replace(self, parameters=theta, evidence=evidence)

    @cached_property
    def _masses(self) -> Floats:
        # No stretch is left so empty that an interval there would have no shape.
        widths = np.diff(self.cells.nodes)
        masses = self.cells.masses(self.parameters)
        return np.asarray((1 - 1e-7) * masses + 1e-7 * widths / widths.sum())

    def cdf(self, x: Floats, side: Literal["left", "right"]) -> Floats:
        """The mass below `x`; on the right side, with any atom at it."""
        cells, smooth = self.cells, self._masses.copy()
        smooth[cells.atom_cells] = 0
        atoms = np.append(0, np.cumsum(self._masses[cells.atom_cells]))
        below = np.interp(cells.scale.forward(x), cells.nodes, np.append(0, np.cumsum(smooth)))
        return np.asarray(below + atoms[self.spans.atoms.searchsorted(x, side)])

    def ppf(self, p: Floats) -> Floats:
        cells, below = self.cells, np.append(0, np.cumsum(self._masses))
        x = cells.scale.inverse(np.interp(p, below, cells.nodes))
        for atom, cell in zip(self.spans.atoms, cells.atom_cells, strict=True):
            x[(below[cell] <= p) & (p <= below[cell + 1])] = atom
        return np.asarray(x)


def _rows_by_span(spans: Spans, counts: Floats) -> Floats:
    return np.asarray(
        np.bincount(spans.owners, counts) / max(1.0, float(counts.sum()) / _MOST_ROWS)
    )


def _derivatives(cells: _Cells, theta: Floats, rows: Floats) -> tuple[Floats, Floats]:
    """The score, and the observed information less its part that could be negative."""
    masses = cells.masses(theta)
    terms, held = cells.terms - masses @ cells.terms, cells.within_spans(masses) + 1e-13
    means = cells.within_spans(masses[:, None] * terms) / held[:, None]
    starts, stops = (
        np.bincount(i, rows / held, len(masses) + 1) for i in (cells.first, cells.last)
    )
    unclaimed = masses * np.maximum(rows.sum() - np.cumsum(starts - stops)[:-1], 0)
    return rows @ means, (means.T * rows) @ means + (terms.T * unclaimed) @ terms
