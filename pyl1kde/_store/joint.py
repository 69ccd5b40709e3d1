"""A joint fit's plan and components as plain values."""

import numpy as np

from pyl1kde._estimate.joint.clusters import Clusters
from pyl1kde._estimate.joint.folded import Folded
from pyl1kde._estimate.joint.hedged import Hedged
from pyl1kde._estimate.joint.kernels import get_joint_kernel
from pyl1kde._estimate.joint.matrices import Frame
from pyl1kde._estimate.joint.mixture import Mixture
from pyl1kde._estimate.joint.strata import Strata, Stratum
from pyl1kde._fit.joint import JointPlan
from pyl1kde._fit.parts import Part
from pyl1kde._infer.joint_fit import JointFit
from pyl1kde._sample.data import Data
from pyl1kde._select.bandwidth.selection import MatrixSelection
from pyl1kde._store.plans import Plain, read_array, read_record, write_record
from pyl1kde._typing import Floats, Ints


def write_joint(fit: JointFit) -> Plain:
    """The plan and each stratum's components, unless the rows are the components."""
    plan = fit.plan
    written = write_record(plan, "kernel", "bounds", "atoms") | {"kernel": plan.kernel.name}
    strata = () if fit.is_sum_over_rows else fit.strata.members
    return {
        "plan": written | {"atoms": list(map(read_array, plan.atoms))},
        "strata": list(map(_write_stratum, strata)),
        "hedge": _write_hedge(fit.strata),
    }


def _write_hedge(strata: Strata) -> Plain:
    chance, columns = (strata.chance, strata.columns) if isinstance(strata, Hedged) else (0.0, ())
    written = [{"strata": list(map(_write_stratum, column.members))} for column in columns]
    return {"chance": chance, "columns": written}


def _write_stratum(stratum: Stratum) -> Plain:
    components: Plain = {}
    if stratum.estimate is not None:
        mixture = stratum.estimate.mapped.mixture
        components = write_record(mixture.frame) | {"mass": mixture.mass}
        components |= {"means": mixture.means.T.ravel(), "covariances": mixture.covariances.ravel()}
    return {"key": stratum.key, "share": stratum.share, "mixture": components}


@np.errstate(all="ignore")
def read_joint(plain: Plain, data: Data) -> JointFit:
    d, written = len(data.names), plain["plan"]
    selection = read_record(
        MatrixSelection,
        written["selection"],
        bandwidth=read_array(written["selection"]["bandwidth"]).reshape(d, d),
        candidates=read_array(written["selection"]["candidates"]).reshape(-1, d, d),
    )
    plan = read_record(
        JointPlan,
        written,
        kernel=get_joint_kernel(written["kernel"], d),
        selection=selection,
        bounds=data.bounds,
        atoms=tuple(tuple(read_array(each).tolist()) for each in written["atoms"]),
        parts=tuple(_read_part(each, d) for each in written["parts"]),
    )
    if not len(plain["strata"]):
        return JointFit(data, plan, plan.apply(data.cloud))
    strata = _read_strata(plain, plan, np.arange(d))
    if chance := float(plain["hedge"]["chance"]):
        written = plain["hedge"]["columns"]
        columns = tuple(_read_strata(written[axis], plan, np.array([axis])) for axis in range(d))
        strata = Hedged(strata.members, chance, columns)
    return JointFit(data, plan, strata.plainest)


def _normals(plain: Plain, count: int, d: int) -> tuple[Floats, Floats]:
    means, covariances = read_array(plain["means"]), read_array(plain["covariances"])
    return means.reshape(count, d), covariances.reshape(count, d, d)


def _read_part(plain: Plain, dimension: int) -> Part:
    key, weights = (
        read_array(plain["key"]).reshape(dimension),
        read_array(plain["clusters"]["weights"]),
    )
    clusters = Clusters(weights, *_normals(plain["clusters"], len(weights), np.isnan(key).sum()))
    kernels = read_array(plain["kernels"]).reshape(clusters.covariances.shape)
    return Part(key, int(plain["degree"]), clusters, kernels)


def _read_strata(plain: Plain, plan: JointPlan, axes: Ints) -> Strata:
    return Strata(tuple(_read_stratum(each, plan, axes) for each in plain["strata"]))


def _read_stratum(plain: Plain, plan: JointPlan, axes: Ints) -> Stratum:
    key, parts = read_array(plain["key"]).reshape(len(axes)), plain["mixture"]
    stratum = Stratum(key, float(plain["share"]), None)
    if not (d := len(free := axes[stratum.free])):
        return stratum
    mass = read_array(parts["mass"])
    means, covariances = _normals(parts, len(mass), d)
    frame = Frame(read_array(parts["origin"]).reshape(d), read_array(parts["matrix"]).reshape(d, d))
    folded = Folded(Mixture(frame, mass, means.T.copy(), covariances), plan.smoother.edges[:, free])
    return stratum._replace(estimate=plan.on_data_scale(folded, free))
