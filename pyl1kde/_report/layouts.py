"""A whole plot as plain records, so that Matplotlib and R have only to draw it.

The variable always runs along x. An arrangement takes each fit's `Layer` and moves it into place.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from pyl1kde._infer.fit import Fit
from pyl1kde._input.circle import Circle
from pyl1kde._report import view
from pyl1kde._report.choices import Choices
from pyl1kde._report.layers import Area, Layer, layer_of
from pyl1kde._report.scales import per_unit
from pyl1kde._typing import Floats, Interval

MAX_FACETS = 100
_MOST_SOLID_LINES = 8
_MOST_NOTES = 3


class Layout(NamedTuple):
    """The layers of a plot, and what its axes need.

    Attributes
    ----------
    limits : (float, float)
        The range of x, with a margin.
    is_density : bool
        Whether heights are densities, so that any atoms need an axis of their own.
    height_label : str
        The name of the heights; empty if groups have rows, which their layers' labels name.
    offset : float
        What was added to the fits' own numbers.
    """

    layers: list[Layer]
    limits: Interval
    heights: view.Heights
    is_density: bool
    height_label: str
    caption: str
    offset: float = 0.0


def lay_out(
    fits: Sequence[Fit],
    groups: Sequence[str],
    choices: Choices,
    log_x: bool,
    limits: Interval | None = None,
) -> Layout:
    """`groups` names the fits, or is empty. `log_x` and `limits` describe the variable's axis."""
    data = fits[0].data
    if log_x and not data.has_zero:
        raise ValueError("a log axis needs a true zero, which dates and periodic data lack")
    limits = limits or data.circle
    if choices.arrangement == "facet" and len(fits) > MAX_FACETS:
        raise ValueError(
            f"kind 'facet' draws at most {MAX_FACETS} groups; got {len(fits)}. "
            "Use 'ridge', or fit fewer groups"
        )
    limits = _padded(view.view(*fits, log=log_x), log_x) if limits is None else limits
    shares = _shares(fits) if choices.scale_by_size else np.ones(len(fits))
    pairs = list(zip(fits, shares.tolist(), strict=True))
    layers = [layer_of(fit, choices, (min(limits), max(limits)), log_x, s) for fit, s in pairs]
    is_crowded = choices.arrangement == "overlay" and len(fits) > _MOST_SOLID_LINES
    for place, group in enumerate(groups):
        label = f"{group} (n = {fits[place].data.nobs:,.0f})"
        layers[place] = layers[place]._replace(label=label, dash=place % 3 * is_crowded)

    bulks = [share * view.bulk_heights(fit, choices.log) for fit, share in pairs]
    is_density = choices.curve == "density" and any(map(len, bulks))
    areas = [area for layer in layers for area in layer.areas]
    bars = _tallest([area for area in areas if area.is_data])
    has_band = choices.band is not None and any(len(layer.x) for layer in layers)
    captions = [view.band_caption(choices.band or "")] * has_band
    if choices.has_rows:
        ceiling = None
        if is_density:
            # A spike would flatten everything else, and rows have no log axis to turn to.
            usual, peak = view.pooled_quantiles(bulks, shares, [0.5, 1])
            ceiling = min(1.03 * max(peak, bars), 12 * usual)
            captions += ["The tallest peaks are cut off"] * (ceiling < max(peak, bars))
        if any(len(layer.atoms) for layer in layers):
            captions.append("Dots: atoms, with their probability in the group")
        layers, heights = _in_rows(fits, layers, ceiling, choices.arrangement == "violin", log_x)
        return Layout(layers, limits, heights, False, "", "\n".join(captions))
    if is_density:
        heights = view.Heights.around(bulks, shares, _tallest(areas))
        heights = heights._replace(top=max(heights.top, bars))
    elif choices.curve == "density":
        masses = np.concatenate([share * fit.distribution.masses for fit, share in pairs])
        heights = view.Heights(float(masses.min()) / 2, float(masses.max()))
    else:
        heights = view.Heights(1e-3 * float(shares.min()), float(shares.max()))
    label = _height_label(choices, is_density, per_unit(data))
    return Layout(layers, limits, heights, is_density, label, "\n".join(captions))


def moved(layout: Layout, offset: float) -> Layout:
    """The layout with `offset` added to every x, as an axis of dates needs."""

    def one(layer: Layer) -> Layer:
        places = {key: getattr(layer, key) + offset for key in ("x", "atoms", "marks", "quartiles")}
        return layer._replace(
            areas=tuple(a._replace(x=a.x + offset) for a in layer.areas), **places
        )

    low, high = layout.limits
    return layout._replace(
        layers=list(map(one, layout.layers)), limits=(low + offset, high + offset), offset=offset
    )


def round_a_circle(layout: Layout, circle: Circle) -> Layout:
    """A layout of densities with x in radians. Atoms become spokes, labelled with their mass."""
    top, layers = layout.heights.top, []
    stem = top / max(float(np.max([*one.masses, 1e-300])) for one in layout.layers)
    stem = stem if not layout.is_density else min(stem, 3 * top) * 0.85

    def bent(area: Area) -> Area:
        """A straight side needs many points to follow the circle."""
        x, lower, upper = area[:3]
        if area.is_data:
            x, lower, upper = (
                np.linspace(x[::2], x[1::2], 12).T.ravel(),
                lower.repeat(6),
                upper.repeat(6),
            )
        return area._replace(x=circle.radians(x), lower=lower, upper=upper)

    for layer in layout.layers:
        places: dict[str, Any] = {
            key: circle.radians(getattr(layer, key)) for key in ("x", "atoms", "marks")
        }
        layer = layer._replace(areas=tuple(map(bent, layer.areas)), **places)
        layer = _with_notes(layer, layer.masses)
        layers.append(layer._replace(masses=stem * layer.masses))
    return layout._replace(layers=layers)


def facet_grid(count: int) -> tuple[int, int]:
    """The numbers of rows and columns."""
    columns = int(np.ceil(np.sqrt(count)))
    return -(-count // columns), columns


def _padded(limits: Interval, log: bool) -> Interval:
    ends = np.log(limits) if log else np.array(limits)
    ends += 0.05 * (np.ptp(ends) or 1) * np.array([-1, 1])
    low, high = np.exp(ends) if log else ends
    return float(low), float(high)


def _shares(fits: Sequence[Fit]) -> Floats:
    """Each group's share of the total weight, or else of the rows."""
    sizes = np.array(
        [f.data.nobs if f.data.weights is None else f.data.weights.sum() for f in fits]
    )
    return np.asarray(sizes / sizes.sum())


def _tallest(areas: Sequence[Area]) -> float:
    return max((float(np.nanmax(area.upper, initial=0)) for area in areas), default=0.0)


def _height_label(choices: Choices, is_density: bool, unit: str) -> str:
    if is_density:
        label = "Density of log10(x)" if choices.log else "Density" + unit
    else:
        names = {"cdf": "Cumulative probability", "sf": "Probability of exceeding"}
        label = names.get(choices.curve, "Probability")
    return label + ", scaled by group size" * bool(choices.scale_by_size)


def _in_rows(
    fits: Sequence[Fit], layers: list[Layer], ceiling: float | None, is_violin: bool, log_x: bool
) -> tuple[list[Layer], view.Heights]:
    """Ridges or violins a unit apart from the top down. A density of `ceiling` fills its room."""
    room, stem = (0.47, 0.47) if is_violin else (1.4, 0.8)
    if ceiling is None:
        stem /= max(float(layer.masses.max(initial=0)) for layer in layers)
    placed = []
    for row, (fit, layer) in enumerate(zip(fits, layers, strict=True)):
        layer = _rescaled(
            _with_notes(layer, fit.distribution.pmf(layer.atoms)), ceiling or 1, room, stem
        )
        layer = _mirrored(layer, fit, log_x) if is_violin else layer
        placed.append(_raised(layer, len(fits) - 1.0 - row))
    top = max(np.max([*one.y, *one.masses, one.base + 0.5, _tallest(one.areas)]) for one in placed)
    return placed, view.Heights(-0.6 if is_violin else -0.15, float(top) + 0.25)


def _with_notes(layer: Layer, probabilities: Floats) -> Layer:
    """Put the heaviest atoms first, with their probabilities as text, since no axis gives them."""
    order = np.argsort(-layer.masses, kind="stable")
    atoms, masses = layer.atoms[order], probabilities[order[:_MOST_NOTES]]
    notes = tuple(f"{mass:.0%}" if mass >= 0.01 else "<1%" for mass in masses)
    return layer._replace(atoms=atoms, masses=layer.masses[order], notes=notes)


def _rescaled(layer: Layer, ceiling: float, room: float, stem: float) -> Layer:
    def height(y: Floats) -> Floats:
        return np.asarray(room * np.minimum(y / ceiling, 1))

    areas = tuple(a._replace(lower=height(a.lower), upper=height(a.upper)) for a in layer.areas)
    return layer._replace(y=height(layer.y), areas=areas, masses=stem * layer.masses)


@np.errstate(all="ignore")
def _mirrored(layer: Layer, fit: Fit, log_x: bool) -> Layer:
    """A violin: the layer and its reflection, without the far tails, and with its quartiles."""
    own = view.worth_showing(fit, log_x)
    kept = (own.min(initial=np.inf) <= layer.x) & (layer.x <= own.max(initial=-np.inf))
    x, y, areas = layer.x[kept], layer.y[kept], []
    for area in layer.areas:
        if not area.is_data:
            area = area._replace(x=x, lower=area.lower[kept], upper=area.upper[kept])
        below = area._replace(lower=-area.upper, upper=-area.lower)
        areas += [area, below] if area.lower.any() else [area._replace(lower=-area.upper)]
    quartiles = fit.quantiles(np.array([0.25, 0.5, 0.75]))
    if quartiles[0] > quartiles[2]:
        # No one bar can cross the ends of a circle, so only the median is marked.
        quartiles = quartiles[[1, 1, 1]]
    return layer._replace(
        x=np.concatenate([x, x[::-1], x[:1]]),
        y=np.concatenate([y, -y[::-1], y[:1]]),
        areas=tuple(areas),
        atoms=np.tile(layer.atoms, 2),
        masses=np.append(layer.masses, -layer.masses),
        # A log axis has no place for zero, so a bar that starts there runs off its end.
        quartiles=quartiles.clip(1e-300 if log_x else -np.inf),
    )


def _raised(layer: Layer, base: float) -> Layer:
    areas = tuple(a._replace(lower=a.lower + base, upper=a.upper + base) for a in layer.areas)
    return layer._replace(y=layer.y + base, areas=areas, masses=layer.masses + base, base=base)
