"""The steps of a saved fit of one variable from each version to the next."""

from pyl1kde._store.plans import Plain, read_array


def habits_of_version_1(old: Plain) -> Plain:
    return {"step": old["step"], "uneven": False, "heaps": 0.0, "repeated": old["repeated"]}


def _to_2(fit: Plain) -> Plain:
    plan = fit["plan"]
    bandwidth = plan["selection"]["bandwidth"] * plan["adjust"]
    was_read = plan["step"] or plan["repeated"] or plan["family"]
    plan = plan | {"habits": habits_of_version_1(plan) if was_read else [], "doubts": []}
    plan["selection"] = plan["selection"] | {"held_out": []}
    return fit | {"plan": plan, "curve": {"tail_scale": bandwidth} | fit["curve"]}


def _to_3(fit: Plain) -> Plain:
    if "sketch" not in (data := fit["data"]):
        return fit
    counts = read_array(data["sketch"]["counts"])
    return fit | {
        "data": data | {"sketch": data["sketch"] | {"mass": counts, "rows": counts.sum()}}
    }


STEPS = _to_2, _to_3
