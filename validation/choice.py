"""Ways to choose between the simple fit and its richer rivals, on the samples that have any.

The default keeps the penalised log score. Yatracos' criterion is tried on the rows that made the
fits, and on held-out halves. Near-ties are averaged with weights from the log score.
"""

from itertools import permutations

import numpy as np
import pandas as pd

from pyl1kde._fit.adapting import Rivals
from pyl1kde._fit.judging import Judge
from pyl1kde._fit.planning import Options, make_plan
from pyl1kde._fit.review import Fitted, Review
from pyl1kde._infer.distance import yatracos_of_fits
from pyl1kde._infer.progress import progress
from pyl1kde._sample.reading import Recording
from pyl1kde._sample.sample import Sample
from pyl1kde._typing import Floats
from validation.densities import DENSITIES, Density, l1_error
from validation.report import geometric_mean, show

REPLICATES = {100: 8, 1000: 4}


def every_fit(sample: Sample, rng: np.random.Generator) -> list[Fitted]:
    options = Options()
    plan, data = make_plan(sample, options, rng)
    review = Review(sample, data, options.side(sample))
    simple, rivals = review.run(plan), Rivals(review, options, rng)
    judge = Judge(data.draws, simple)
    return [simple, *(each for family in rivals.families for each in family(judge))]


def held_out_distances(fits: list[Fitted], x: Floats, rng: np.random.Generator) -> Floats:
    total = np.zeros(len(fits))
    for _ in range(2):
        for used, held in permutations(np.sort(rng.permutation(x).reshape(2, -1))):
            total += yatracos_of_fits([p.apply(Recording({}, Sample(used))) for p, _ in fits], held)
    return total


def errors(density: Density, n: int, rng: np.random.Generator) -> dict[str, float]:
    x = np.sort(density.sample(n, rng))
    if len(fits := every_fit(Sample(x), rng)) == 1:
        return {}
    estimates, judge = [each for _, each in fits], Judge(Sample(x), fits[0])
    each = np.array([l1_error(estimate.pdf, density) for estimate in estimates])
    merits = np.array(list(map(judge.merit, fits)))
    votes = np.exp((merits - merits.max()) / 2)

    def averaged(points: Floats) -> Floats:
        return np.average([estimate.pdf(points) for estimate in estimates], 0, votes)

    return {
        "simple fit": each[0],
        "log score": each[merits.argmax()],
        "Yatracos": each[yatracos_of_fits(estimates, x).argmin()],
        "Yatracos, held out": each[held_out_distances(fits, x, rng).argmin()],
        "near-ties averaged": l1_error(averaged, density),
        "best in hindsight": each.min(),
    }


@np.errstate(all="ignore")
def main() -> None:
    rng = np.random.default_rng(1996)
    cases = [(n, name, i) for n in REPLICATES for name in DENSITIES for i in range(REPLICATES[n])]
    rows = {case: errors(DENSITIES[case[1]], case[0], rng) for case in progress(cases, "Choices")}
    table = pd.DataFrame(rows).T.dropna()
    show("Samples with a rival", table.groupby(level=0).size())
    show("Geometric mean of the L1 error", table.groupby(level=0).agg(geometric_mean), 4)


if __name__ == "__main__":
    main()
