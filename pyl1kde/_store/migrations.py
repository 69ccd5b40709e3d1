"""The versions of the plain form, and the step from each to the next."""

from pyl1kde._store.plans import Plain

FORMAT = "pyl1kde"
VERSION = 2


def migrate(plain: Plain) -> Plain:
    """The plain form of any release, in this release's version. `plain` is not changed."""
    if not isinstance(plain, dict) or plain.get("format") != FORMAT:
        raise ValueError("this is not a saved pyl1kde fit")
    if plain["version"] not in range(1, VERSION + 1):
        raise ValueError(
            f"the fit has format version {plain['version']:g}, and this release reads 1 to "
            f"{VERSION}; upgrade pyl1kde"
        )
    return _from_1_to_2(plain) if plain["version"] == 1 else plain


def _from_1_to_2(plain: Plain) -> Plain:
    def habits(old: Plain) -> Plain:
        return {"step": old["step"], "uneven": False, "heaps": 0.0, "repeated": old["repeated"]}

    def density(fit: Plain) -> Plain:
        plan = fit["plan"]
        bandwidth = plan["selection"]["bandwidth"] * plan["adjust"]
        was_read = plan["step"] or plan["repeated"] or plan["family"]
        plan = plan | {"habits": habits(plan) if was_read else [], "doubts": []}
        plan["selection"] = plan["selection"] | {"held_out": []}
        return fit | {"plan": plan, "curve": {"tail_scale": bandwidth} | fit["curve"]}

    def joint(fit: Plain) -> Plain:
        plan, columns, selection = fit["plan"], fit["plan"]["columns"], fit["plan"]["selection"]
        plan = plan | {
            "transforms": [old["transform"] for old in columns],
            "families": [old["family"] for old in columns],
            "ties": [old | {"habits": habits(old), "piles": old["heaps"]} for old in columns],
            "selection": selection
            | {"bandwidth": selection["matrix"], "held_out": plan["held_out"]},
        }
        return fit | {"plan": plan}

    def groups(fit: Plain) -> Plain:
        return fit | {"groups": list(map(density, fit["groups"]))}

    step = {"density": density, "joint": joint, "groups": groups}[plain["kind"]]
    return step(plain) | {"version": 2}
