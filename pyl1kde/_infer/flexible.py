"""An estimate with less bias than the fit's, from which to judge what the true density can be."""

from dataclasses import dataclass, replace

import numpy as np

from pyl1kde._estimate.kernels import GAUSSIAN
from pyl1kde._estimate.mapped import intersection
from pyl1kde._fit import fitting
from pyl1kde._fit.circular import all_round
from pyl1kde._fit.plan import Plan, goes_round
from pyl1kde._fit.planning import Options
from pyl1kde._infer.fit import Fit
from pyl1kde._infer.progress import batches, progress
from pyl1kde._infer.resampling import Refitter
from pyl1kde._sample.circular import Wound, read_round
from pyl1kde._sample.reading import AtomRule, Recording, read, side_of_zero
from pyl1kde._sample.sample import Sample
from pyl1kde._select.bandwidth.averaged import RATE
from pyl1kde._select.bandwidth.selection import Selection
from pyl1kde._typing import WHOLE_LINE, Floats, Interval
from pyl1kde.transforms import Asinh, NormalScores, Pieces
from pyl1kde.transforms.base import family_of
from pyl1kde.transforms.circular import VonMisesScores

# The flexible bandwidth is under this share of the fit's, and under this many standard deviations
# times n^(-1/9). The second limit stands for the shapes that the fit's choices ruled out.
_OF_THE_FIT, _OF_THE_SPREAD = 0.5, 0.8
# That limit is shared among a mixture's components. A map for a sharp peak may hide a cusp, which
# needs the limit to fall faster, by this power of n / 100, up to a factor of 2.5.
_FOR_A_PEAK = 0.18
_DECILES_APART = 2.56
# A circle's mixture would pass its own valleys off as known. With components this much broader,
# its map only magnifies the stretch that the rows lie in.
_BROADER = 8.0


def possible(fit: Fit) -> Interval:
    """Where the variable can lie: within its bounds, and on the side of zero that the fit keeps."""
    if circle := fit.data.circle:
        return circle.start, circle.end
    plan, side = fit.plan, side_of_zero(fit.data.sample) if fit.data.has_zero else WHOLE_LINE
    crossing = fit.distribution.cdf(np.array([-1e-300])), fit.distribution.sf(np.zeros(1))
    low, high = np.where(np.ravel(crossing) > 0, WHOLE_LINE, side).tolist()
    return intersection(intersection(plan.bounds, plan.transform.domain), (low, high))


def read_rows(fit: Fit, rule: AtomRule) -> Recording:
    """The fit's rows, with the atoms of `rule` set aside, whatever the fit made of them."""
    if circle := fit.data.circle:
        return read_round(fit.data.sample, rule, circle)
    return read(fit.data.sample, rule, possible(fit))


def point_masses(fit: Fit) -> tuple[float, ...]:
    """The fit's atoms or, if it has none, any that it smoothed. A pile has no density to cover."""
    if fit.plan.atoms:
        return fit.plan.atoms
    found = read_rows(fit, "auto")
    return tuple(found.atoms) if len(found.rows) else ()


def reference(fit: Fit) -> Fit:
    """The default fit of the same data. The truth does not depend on which curve is drawn."""
    plan, atoms = fit.plan, point_masses(fit)
    is_default = (plan.family, plan.adjust, plan.kernel, plan.atoms) == ("auto", 1, GAUSSIAN, atoms)
    if plan.circle and not (is_default and goes_round(plan.transform)):
        # Bands go all the way round, so the fit of an arc will not serve.
        data = read_round(fit.data.sample, atoms, plan.circle)
        return Fit(fit.data, *all_round(data, Options(atoms=atoms), np.random.default_rng(0)))
    if is_default:
        return fit
    bounds = intersection(plan.bounds, plan.transform.domain)
    options = Options(atoms=atoms, bounds=bounds, crosses_zero=not fit.data.has_zero)
    return Fit(fit.data, *fitting.fit(fit.data, options, np.random.default_rng(0)))


def loosened(plan: Plan, data: Recording) -> Plan:
    """The plan with the same maps, degree 2, and narrower kernels. A circle's map is relaxed."""
    if isinstance(scores := plan.transform, VonMisesScores):
        assert isinstance(data, Wound)
        broad = replace(scores, sds=tuple(_BROADER * sd for sd in scores.sds))
        plan, _ = all_round(data, Options(transform=broad, degrees=(2,)), np.random.default_rng(0))
    data = data.line if isinstance(data, Wound) else data
    widths = [_bandwidth(piece, points, data) for _, piece, points in plan.parts(data)]
    if isinstance(whole := plan.transform, Pieces):
        whole, widths = replace(whole, bandwidths=tuple(widths), degrees=(2,) * len(widths)), [1.0]
    return replace(plan, transform=whole, degree=2, selection=Selection(widths[0], ""))


def _bandwidth(piece: Plan, points: Sample, data: Recording) -> float:
    transform, family = piece.transform, family_of(piece.transform)
    spread = np.ptp(transform.forward(points.quantile([0.1, 0.9]))) / _DECILES_APART
    size = points.size / data.copies
    components = np.clip((size / 100) ** _FOR_A_PEAK, 1, 2.5) if isinstance(family, Asinh) else 1
    if isinstance(family, NormalScores):
        components = len(family.means)
    cap = _OF_THE_SPREAD * spread * size ** -RATE[2] / components
    wanted = 1 / np.hypot(1 / (_OF_THE_FIT * piece.bandwidth), 1 / cap)
    finest = min(data.resolution.least_bandwidth(transform, 2), piece.bandwidth)
    return float(max(wanted, finest) or piece.bandwidth)


@dataclass(frozen=True, eq=False)
class Curves:
    """The flexible estimate of a default fit's data, and of resamples, on its mapped scale.

    Attributes
    ----------
    x, nodes : ndarray
        Ascending places, on the data's scale and on the mapped one.
    roots : ndarray
        The square root of the density at the nodes, whose variance hardly depends on its height.
        The first row is the data's own.
    squeezes : ndarray
        Factors on the standard errors. A map that squeezes a valley into less than a kernel's width
        takes the valley's shape as known, which it is not.
    """

    plan: Plan
    data: Recording
    x: Floats
    nodes: Floats
    roots: Floats
    squeezes: Floats

    @classmethod
    @np.errstate(all="ignore")
    def of(
        cls, default: Fit, resamples: int, rng: np.random.Generator, adjust: float = 1.0
    ) -> "Curves":
        """`adjust` is a factor on the flexible bandwidth."""
        sample = default.data.sample
        data = default.plan.read(sample)
        plan = replace(loosened(default.plan, data), adjust=adjust)
        size = sample.size / data.copies
        count = 0 if default.data.has_intervals else resamples
        places, nodes, blocks, squeezes = [], [], [], []
        for share, piece, points in plan.parts(data):
            refitter = Refitter.over(piece, points)
            x = piece.transform.inverse(refitter.lattice.nodes).clip(*piece.circle or piece.bounds)
            places.append(x)
            squeezes.append(_squeezes(piece, x, refitter.lattice.step))
            # A piece's own scale is a constant multiple of the whole map's.
            nodes.append(refitter.lattice.nodes if piece is plan else plan.transform.forward(x))
            step = refitter.lattice.step * plan.bandwidth / piece.bandwidth
            mass = share * default.distribution.share
            masses = np.append(mass, rng.normal(mass, np.sqrt(mass * (1 - mass) / size), count))
            curves = _resampled(refitter, points.size, data.copies, count, rng)
            blocks.append(curves * np.abs(masses[:, None] / step).astype(np.float32))
        x, heights = np.concatenate(places), np.hstack(blocks)
        if default.data.has_intervals:
            flexible, slopes = replace(default, plan=plan), np.exp(plan.transform.log_slope(x))
            redone = progress(range(resamples), "Resampling")
            rows = [flexible.resampled_intervals(rng).pdf(x) / slopes for _ in redone]
            heights = np.vstack([heights, np.nan_to_num(rows, posinf=0)])
        return cls(plan, data, x, np.concatenate(nodes), np.sqrt(heights), np.concatenate(squeezes))


def _squeezes(piece: Plan, x: Floats, step: float) -> Floats:
    """The root of how much steeper a mixture's map is around each node than at it."""
    from scipy.ndimage import gaussian_filter1d

    if not isinstance(family_of(piece.transform), NormalScores | VonMisesScores):
        return np.ones(len(x))
    logs, mode = piece.transform.log_slope(x), "wrap" if piece.circle else "reflect"
    return np.asarray(
        np.exp(np.fmax(gaussian_filter1d(logs, piece.bandwidth / step, mode=mode) - logs, 0) / 2)
    )


def _resampled(
    refitter: Refitter, size: float, copies: float, resamples: int, rng: np.random.Generator
) -> Floats:
    """The mass per node in the estimate, and in each of the Bayesian bootstrap's."""
    points = refitter.points
    # Repeated rows tell no more than the distinct ones do.
    shapes = points.multiplicity / copies
    rows = [refitter.estimates(refitter.binned(points.mass[None]), size)]
    for batch in batches(resamples, len(points) + refitter.lattice.size, "Resampling"):
        masses = rng.standard_gamma(shapes, (batch, len(shapes))) * (points.mass / shapes)
        rows.append(refitter.estimates(refitter.binned(masses), size))
    return np.concatenate(rows)
