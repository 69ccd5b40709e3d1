"""Write r_values.json: samples, and what converged R makes of them.

Run it where R, ks and rpy2 are installed:

    python tests/reference/make_r_values.py

The samples are stored too, because NumPy does not promise the same stream in every version.
"""

import json
from pathlib import Path

import numpy as np
from statsmodels.datasets import engel, nile

from pyl1kde.r._check import session
from pyl1kde.r._check.references import CURVES, SELECTORS


def samples():
    rng = np.random.default_rng(1996)
    return {
        "normal": rng.normal(size=400).round(6),
        "lognormal": rng.lognormal(size=400).round(6),
        "bimodal": np.r_[rng.normal(0, 1, 150), rng.normal(5, 0.3, 50)].round(6),
        "small": rng.normal(size=12).round(6),
        # Both are in the public domain.
        "engel": engel.load().data["income"].to_numpy(),
        "nile": nile.load().data["volume"].to_numpy(),
    }


def converged(reference, *arguments):
    reply = session.call(reference.converged, *arguments)
    if reply.error:
        raise RuntimeError(f"{reference.name} failed: {reply.error}")
    return reply.values


def record(x):
    bandwidths = {rule: converged(reference, x)[0] for rule, reference in SELECTORS.items()}
    h = bandwidths["nrd0"]
    points = np.linspace(x.min() - 2 * h, np.quantile(x, 0.98) + 2 * h, 24)
    curves = {
        f"{reference.name} {kernel}": [
            float(f"{y:.9g}") for y in converged(reference, x, points, h, kernel)
        ]
        for kernel, reference in CURVES
    }
    return {"x": x.tolist(), "bandwidths": bandwidths, "points": points.tolist(), "curves": curves}


if __name__ == "__main__":
    values = {"versions": session.versions()} | {name: record(x) for name, x in samples().items()}
    lines = [f"{json.dumps(name)}: {json.dumps(value)}" for name, value in values.items()]
    Path(__file__).with_name("r_values.json").write_text(
        "{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8"
    )
