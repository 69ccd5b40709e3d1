"""From a sample to a plan: read the ties, and choose a map, a degree and a bandwidth."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from pyl1kde._estimate.kernels import GAUSSIAN, Kernel
from pyl1kde._estimate.mapped import intersection, mapped_smoother
from pyl1kde._fit.intervals import narrowed, on_pilots_scale
from pyl1kde._fit.plan import Plan
from pyl1kde._input.circle import Circle
from pyl1kde._sample.circular import read_round
from pyl1kde._sample.reading import AtomRule, Recording, read, side_of_zero
from pyl1kde._sample.sample import Sample
from pyl1kde._select.bandwidth.averaged import FEWEST_TO_SPLIT, can_split, leaning
from pyl1kde._select.bandwidth.selection import Selection
from pyl1kde._select.maps.choose import Choice, choose
from pyl1kde._select.selectors import Paper, Selector, UsersOwn, Yatracos
from pyl1kde._typing import WHOLE_LINE, Interval
from pyl1kde.transforms import Identity, Pieces, Transform


@dataclass(frozen=True)
class Options:
    """What to fit. A name as `transform`, or several `degrees`, leaves the choice to the data.

    Attributes
    ----------
    atoms : AtomRule or None
        None takes the values as they are, with no reading of ties.
    crosses_zero : bool
        Whether the variable is known to, from rows other than these.
    """

    selector: Selector = Yatracos()  # noqa: RUF009
    kernel: Kernel = GAUSSIAN
    transform: Transform | str = "auto"
    degrees: tuple[int, ...] = (0, 2)
    adjust: float = 1.0
    atoms: AtomRule | None = "auto"
    bounds: Interval = WHOLE_LINE
    crosses_zero: bool = False

    def side(self, sample: Sample) -> Interval:
        """The side of zero to which the fit must keep. Only the default assumes one."""
        is_assumed = self.transform == "auto" and not self.crosses_zero
        low, high = side_of_zero(sample) if is_assumed else WHOLE_LINE
        return low if low > self.bounds[0] else -np.inf, high if high < self.bounds[1] else np.inf

    def limits(self, sample: Sample) -> Interval:
        """Where the variable can lie, as far as is known before any choice."""
        edges = self.side(sample) if isinstance(self.transform, str) else self.transform.edges
        return intersection(edges, self.bounds)

    @np.errstate(all="ignore")
    def shared_by_groups(self, pooled: Sample, circle: Circle | None = None) -> "Options":
        """These options with the reading that all the rows together give."""
        atoms = self.atoms
        if atoms == "auto":
            data = (
                read_round(pooled, atoms, circle)
                if circle
                else read(pooled, atoms, self.limits(pooled))
            )
            atoms = tuple(data.atoms) if len(data.rows) else "all"
        return replace(self, atoms=atoms, crosses_zero=side_of_zero(pooled) == WHOLE_LINE)


@np.errstate(all="ignore")
def make_plan(sample: Sample, options: Options, rng: np.random.Generator) -> tuple[Plan, Recording]:
    """Read the sample, and make every choice."""
    is_read = options.atoms is not None or isinstance(options.transform, str)
    limits = options.limits(sample)
    data = read(sample, options.atoms or (), limits) if is_read else Recording({}, sample)
    return plan_for(data, options, limits, rng), data


def plan_for(
    data: Recording,
    options: Options,
    limits: Interval,
    rng: np.random.Generator,
    choice: Choice | None = None,
) -> Plan:
    """Make the choices that are left once the ties are read, and perhaps the map is chosen."""
    if isinstance(options.selector, Paper | UsersOwn):
        data = replace(data, rows=data.rows.singly())
    if len(data.rows):
        transform, degree, favoured = choice or choose_map(data, options, limits)
        smoother = mapped_smoother(transform, limits, options.kernel, degree)
        selection = options.selector.select(data, transform, smoother, rng)
        size = (data.draws if options.selector.automatic else data.rows).size
        if favoured and options.selector.automatic and len(selection.candidates):
            selection = leaning(selection, favoured, size)
        if degree and options.selector.automatic:
            selection = narrowed(selection, data, transform)
    else:
        transform, degree, size = Identity(), 0, 0.0
        selection = Selection(0.0, "none, since every value is an atom")
    return Plan(
        kernel=options.kernel,
        transform=transform,
        family=options.transform if isinstance(options.transform, str) and size else None,
        degree=degree,
        selection=selection,
        adjust=options.adjust,
        atoms=tuple(data.atoms),
        habits=None if options.atoms is None else data.habits,
        bounds=options.bounds,
        effective_size=size - len(selection.held_out) * size / max(len(data.rows), 1),
    )


def choose_map(data: Recording, options: Options, limits: Interval) -> Choice:
    """The map and the degree: chosen if the options leave them open, and checked if not."""
    transform = options.transform
    if transform == "auto" and not can_split(data.draws):
        transform = Identity()
    if isinstance(transform, str):
        _check_family(transform, data.draws)
        choice = choose(data.draws, transform, options.degrees, limits, data.resolution)
        return on_pilots_scale(choice, data) if transform == "auto" else choice
    if transform != Identity():
        _check_map(transform, data.rows)
    return Choice(transform, min(options.degrees))


def _check_family(family: str, sample: Sample) -> None:
    if len(sample) < FEWEST_TO_SPLIT:
        raise ValueError(
            f'transform="{family}" needs {FEWEST_TO_SPLIT} distinct values to choose its '
            f"parameters; got {len(sample)}. Pass a map from pyl1kde.transforms instead"
        )
    if family == "box-cox" and sample.values[0] <= 0:
        raise ValueError('transform="box-cox" needs positive data; try "shifted-power"')


def _check_map(transform: Transform, sample: Sample) -> None:
    if isinstance(transform, Pieces):
        starts = np.append(0, sample.values.searchsorted(transform.cuts, "right"))
        for piece, (first, stop) in zip(
            transform.transforms, pairwise([*starts, len(sample)]), strict=True
        ):
            if first == stop or sample.values[first] == sample.values[stop - 1]:
                raise ValueError(
                    f"transform needs two distinct values in each of its {transform.formula()}; "
                    "move or drop a cut"
                )
            _check_map(piece, sample.subset(slice(first, stop)))
        return
    low, high = transform.edges
    x = sample.quantile(np.linspace(0, 1, 65))
    x[0], x[-1] = sample.values[0], sample.values[-1]
    y = transform.forward(x)
    if x[0] < low or x[-1] > high or not np.isfinite(y).all():
        raise ValueError(
            f"transform {transform.formula()} needs data within ({low:g}, {high:g}), but they run "
            f'from {x[0]:g} to {x[-1]:g}; use another map, or transform="auto"'
        )
    increasing = (y[1:] >= y[:-1]).all() and y[-1] > y[0]
    inverted = np.allclose(transform.forward(transform.inverse(y)), y, atol=1e-6 * (y[-1] - y[0]))
    if not (increasing and inverted) or np.isnan(transform.log_slope(x)).any():
        raise ValueError(
            f"transform must be increasing on the data, with a matching inverse; "
            f"{transform.formula()} is not"
        )
