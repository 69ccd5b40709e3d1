"""The steps of a saved joint fit from each version to the next."""

from pyl1kde._store.migrations.density import habits_of_version_1
from pyl1kde._store.plans import Plain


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
    return fit


STEPS = _to_2, _to_3
