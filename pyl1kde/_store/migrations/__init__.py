"""The versions of the plain form. Each kind of fit has a step from each version to the next."""

from pyl1kde._store.migrations import density, joint
from pyl1kde._store.plans import Plain

FORMAT = "pyl1kde"
VERSION = 3


def migrate(plain: Plain) -> Plain:
    """The plain form of any release, in this release's version. `plain` is not changed."""
    if not isinstance(plain, dict) or plain.get("format") != FORMAT:
        raise ValueError("this is not a saved pyl1kde fit")
    if plain["version"] not in range(1, VERSION + 1):
        raise ValueError(
            f"the fit has format version {plain['version']:g}, and this release reads 1 to "
            f"{VERSION}; upgrade pyl1kde"
        )
    steps = {"density": density.STEPS, "groups": density.STEPS, "joint": joint.STEPS}
    for step in steps[plain["kind"]][int(plain["version"]) - 1 :]:
        is_grouped = plain["kind"] == "groups"
        plain = plain | {"groups": list(map(step, plain["groups"]))} if is_grouped else step(plain)
    return plain | {"version": VERSION}
