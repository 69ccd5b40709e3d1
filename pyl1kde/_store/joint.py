"""A joint fit's plan and components as plain values."""

import numpy as np

from pyl1kde._estimate.joint.clusters import Clusters
from pyl1kde._estimate.joint.folded import Folded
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
from pyl1kde._typing import Floats


def write_joint(fit: JointFit) -> Plain:
    """The plan and each stratum's components, unless the rows are the components."""
    plan = fit.plan
    written = write_record(plan, "kernel", "bounds", "atoms") | {"kernel": plan.kernel.name}
    strata = () if fit.is_sum_over_rows else fit.strata.members
    return {
        "plan": written | {"atoms": list(map(read_array, plan.atoms))},
        "strata": list(map(_write_stratum, strata)),
    }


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
    strata = Strata(tuple(_read_stratum(each, plan) for each in plain["strata"]))
    return JointFit(data, plan, strata.plainest if len(strata.members) == 1 else strata)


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


def _read_stratum(plain: Plain, plan: JointPlan) -> Stratum:
    key, parts = read_array(plain["key"]).reshape(len(plan.bounds)), plain["mixture"]
    stratum = Stratum(key, float(plain["share"]), None)
    if not (d := len(free := stratum.free)):
        return stratum
    mass = read_array(parts["mass"])
    means, covariances = _normals(parts, len(mass), d)
    frame = Frame(read_array(parts["origin"]).reshape(d), read_array(parts["matrix"]).reshape(d, d))
    folded = Folded(Mixture(frame, mass, means.T.copy(), covariances), plan.smoother.edges[:, free])
    return stratum._replace(estimate=plan.on_data_scale(folded, free))
