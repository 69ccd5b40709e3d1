"""The steps of a saved joint fit from each version to the next."""

from math import nan

from pyl1kde._store.migrations.density import habits_of_version_1
from pyl1kde._store.plans import Plain, read_array


def _to_2(fit: Plain) -> Plain:
    plan, columns, selection = fit["plan"], fit["plan"]["columns"], fit["plan"]["selection"]
    ties = [old | {"habits": habits_of_version_1(old), "piles": old["heaps"]} for old in columns]
    plan = plan | {
        "transforms": [old["transform"] for old in columns],
        "families": [old["family"] for old in columns],
        "ties": ties,
        "selection": selection | {"bandwidth": selection["matrix"], "held_out": plan["held_out"]},
    }
    return fit | {"plan": plan}


def _to_3(fit: Plain) -> Plain:
    plan, d, strata = fit["plan"], len(fit["plan"]["transforms"]), []
    if float(plan["degree"]):
        matrix = read_array(plan["selection"]["bandwidth"]) * float(plan["adjust"]) ** 2
        strata = [{"key": [nan] * d, "share": 1.0, "mixture": fit["mixture"] | {"matrix": matrix}}]
    plan = plan | {"atoms": [[]] * d, "parts": []}
    return fit | {"plan": plan, "strata": strata, "hedge": {"chance": 0.0, "columns": []}}


STEPS = _to_2, _to_3
