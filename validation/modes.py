"""How often the test of modes calls a second mode real, beside the test of R's multimode.

That test is Ameijeiras-Alonso, Crujeiras and Rodríguez-Casal's. It needs rpy2, and R with multimode
and MASS.
"""

import sys

import numpy as np
import pandas as pd
from scipy import stats

from pyl1kde import L1KDE
from pyl1kde._infer.progress import progress
from pyl1kde._typing import Floats
from pyl1kde.r._check import session
from validation.densities import DENSITIES
from validation.report import Bar, judge, show

UNIMODAL = (
    *("uniform", "normal", "laplace", "logistic", "exponential", "lognormal", "cauchy", "t_3"),
    *("triangle", "beta_2_2", "kurtotic", "strongly_skewed", "uniform_scale_mixture", "pareto"),
    "cut_normal",
)
SAMPLES = {100: 100, 500: 60, 5000: 30}
MULTIMODE = """function(x) {
    set.seed(1)
    multimode::modetest(x, B = 100)$p.value
}"""


def real_modes(x: Floats) -> int:
    res = L1KDE(x).fit()
    return int((res.modes(test=True).pvalue <= 0.05).sum()) if len(res.modes()) > 1 else 1


def in_r(x: Floats) -> float:
    """The p-value of the hypothesis that there is one mode."""
    if (reply := session.call(MULTIMODE, x)).error:
        raise SystemExit(reply.error)
    return float(reply.values[0])


def two_normals(apart: float, rng: np.random.Generator) -> Floats:
    return stats.norm.rvs(apart * rng.integers(2, size=200), random_state=rng)


def main() -> int:
    rng = np.random.default_rng(1985)

    def called(name: str, n: int) -> float:
        draws = (DENSITIES[name].large_sample(n, rng) for _ in range(SAMPLES[n]))
        return np.mean([real_modes(x) > 1 for x in draws])

    false = pd.DataFrame(
        {k: {n: called(k, n) for n in SAMPLES} for k in progress(UNIMODAL, "Modes")}
    )
    show("Unimodal samples in which a second mode is called real", false.T)
    power = {}
    for apart in progress((0, 3, 4), "Two normals"):
        draws = [two_normals(apart, rng) for _ in range(300)]
        ours = np.mean([real_modes(x) > 1 for x in draws])
        power[apart] = {"ours": ours, "multimode": np.mean([in_r(x) <= 0.05 for x in draws[:30]])}
    show("Two modes found in 200 draws, by the normals' distance apart", pd.DataFrame(power))
    for name in ("datasets::faithful$eruptions", "datasets::faithful$waiting", "MASS::galaxies"):
        x = session.call(f"function() {name}").values
        show(name, L1KDE(x).fit().modes(test=True)[["location", "ci_lower", "ci_upper", "pvalue"]])
        print("multimode's p-value for one mode:", in_r(x))
    return judge(
        [
            Bar("false second modes, at worst", false.max(axis=None), 0.06),
            Bar("second modes missed, 4 sds apart", 1 - power[4]["ours"], 0.1),
        ]
    )


if __name__ == "__main__":
    sys.exit(main())
