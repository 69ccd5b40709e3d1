"""A joint fit's plan and components as plain values."""

import numpy as np

from pyl1kde._estimate.joint.folded import Folded
from pyl1kde._estimate.joint.kernels import get_joint_kernel
from pyl1kde._estimate.joint.mapped import JointEstimate
from pyl1kde._estimate.joint.matrices import Frame
from pyl1kde._estimate.joint.mixture import Mixture
from pyl1kde._fit.joint import JointPlan
from pyl1kde._infer.joint_fit import JointFit
from pyl1kde._sample.data import Data
from pyl1kde._select.bandwidth.selection import MatrixSelection
from pyl1kde._store.plans import Plain, read_array, read_record, write_record


def write_joint(fit: JointFit) -> Plain:
    """The plan and, at degree 2, the components. At degree 0 the rows are the components."""
    plan, free, mixture = fit.plan, fit.distribution.mapped.free, {}
    if plan.degree and isinstance(free, Mixture):
        mixture = {"origin": free.frame.origin, "mass": free.mass}
        mixture |= {"means": free.means.T.ravel(), "covariances": free.covariances.ravel()}
    written = write_record(plan, "kernel", "bounds") | {"kernel": plan.kernel.name}
    return {"plan": written, "mixture": mixture}


@np.errstate(all="ignore")
def read_joint(plain: Plain, data: Data) -> JointFit:
    d, written, parts = len(data.names), plain["plan"], plain["mixture"]
    selection = read_record(
        MatrixSelection,
        written["selection"],
        bandwidth=read_array(written["selection"]["bandwidth"]).reshape(d, d),
        candidates=read_array(written["selection"]["candidates"]).reshape(-1, d, d),
    )
    kernel = get_joint_kernel(written["kernel"], d)
    plan = read_record(JointPlan, written, kernel=kernel, selection=selection, bounds=data.bounds)
    if not plan.degree:
        return JointFit(data, plan, plan.apply(data.cloud))
    mass = read_array(parts["mass"])
    mixture = Mixture(
        Frame(read_array(parts["origin"]).reshape(d), plan.bandwidth),
        mass,
        read_array(parts["means"]).reshape(len(mass), d).T.copy(),
        read_array(parts["covariances"]).reshape(len(mass), d, d),
    )
    folded = Folded(mixture, plan.smoother.edges)
    return JointFit(data, plan, JointEstimate(plan.transforms, folded, np.transpose(plan.bounds)))
