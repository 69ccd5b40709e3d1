"""Each way to come by a bandwidth, as an object with a method for one variable and for several."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pyl1kde._estimate.bins import widest_bin
from pyl1kde._estimate.joint.smoother import Smoother as JointSmoother
from pyl1kde._estimate.mapped import within_edges
from pyl1kde._estimate.tabulate import Smoother
from pyl1kde._sample.columns import Columns
from pyl1kde._sample.reading import Recording
from pyl1kde._select.bandwidth import averaged, classical
from pyl1kde._select.bandwidth.paper import MinimumDistance
from pyl1kde._select.bandwidth.selection import MatrixSelection, Selection
from pyl1kde._select.joint import averaged as joint_averaged
from pyl1kde._select.joint import paper as joint_paper
from pyl1kde._typing import Floats
from pyl1kde.transforms import Transform


class Selector(ABC):
    """A rule for the bandwidth on the mapped scale.

    Attributes
    ----------
    automatic : bool
        Whether "auto" leaves the atoms, the map and the degree to the data too.
    takes_bins : bool
        Whether narrow bins can stand for the rows.
    """

    automatic = False
    takes_bins = False

    @abstractmethod
    def select(
        self, data: Recording, transform: Transform, smoother: Smoother, rng: np.random.Generator
    ) -> Selection: ...

    @abstractmethod
    def select_matrix(
        self, data: Columns, smoother: JointSmoother, rng: np.random.Generator
    ) -> MatrixSelection: ...


@dataclass(frozen=True)
class Yatracos(Selector):
    automatic = takes_bins = True

    def select(
        self, data: Recording, transform: Transform, smoother: Smoother, rng: np.random.Generator
    ) -> Selection:
        least = max(
            data.resolution.least_bandwidth(transform, smoother.degree),
            widest_bin(data.rows, transform.forward) * (1.0 if smoother.degree else 0.7),
        )
        draws = within_edges(data.draws, data.rows, transform)
        return averaged.select(draws, transform.forward, smoother, least, rng)

    def select_matrix(
        self, data: Columns, smoother: JointSmoother, rng: np.random.Generator
    ) -> MatrixSelection:
        return joint_averaged.select(data, smoother, rng)


@dataclass(frozen=True)
class Given(Selector):
    bandwidth: float | Floats
    takes_bins = True

    def select(
        self, data: Recording, transform: Transform, smoother: Smoother, rng: np.random.Generator
    ) -> Selection:
        return Selection(float(self.bandwidth), "given")

    def select_matrix(
        self, data: Columns, smoother: JointSmoother, rng: np.random.Generator
    ) -> MatrixSelection:
        return MatrixSelection(np.array(self.bandwidth), "given")


@dataclass(frozen=True)
class Classical(Selector):
    """A rule by its name. For several variables there is only "hns"."""

    name: str

    def select(
        self, data: Recording, transform: Transform, smoother: Smoother, rng: np.random.Generator
    ) -> Selection:
        return classical.select(self.name, data.rows.mapped(transform.forward), smoother.kernel)

    def select_matrix(
        self, data: Columns, smoother: JointSmoother, rng: np.random.Generator
    ) -> MatrixSelection:
        matrix = joint_averaged.normal_reference(data.mapped)
        return MatrixSelection(matrix, "normal scale rule (Hns)")


@dataclass(frozen=True)
class Paper(Selector):
    rule: MinimumDistance

    def select(
        self, data: Recording, transform: Transform, smoother: Smoother, rng: np.random.Generator
    ) -> Selection:
        return self.rule.select(data.rows.mapped(transform.forward), smoother.kernel, rng)

    def select_matrix(
        self, data: Columns, smoother: JointSmoother, rng: np.random.Generator
    ) -> MatrixSelection:
        return joint_paper.select(self.rule, data.mapped, smoother.kernel, rng)


@dataclass(frozen=True)
class UsersOwn(Selector):
    function: Callable[[Floats], float | Floats]

    def select(
        self, data: Recording, transform: Transform, smoother: Smoother, rng: np.random.Generator
    ) -> Selection:
        mapped = transform.forward(data.rows.values).copy()
        return Selection(float(self.function(mapped)), "a given function")

    def select_matrix(
        self, data: Columns, smoother: JointSmoother, rng: np.random.Generator
    ) -> MatrixSelection:
        matrix = self.function(data.mapped.points.T.copy())
        return MatrixSelection(np.array(matrix), "a given function")
