"""The summary of a fit by groups."""

from typing import TYPE_CHECKING

from pyl1kde.presentation.summary import doubts, place
from pyl1kde.presentation.wording import group_name, number, short_name
from pyl1kde.tables import TextSummary

if TYPE_CHECKING:
    from pyl1kde.groups import GroupedResults


def summarise_groups(fits: "GroupedResults", name: str | None, title: str | None) -> TextSummary:
    notes = ["Each group has its own map and bandwidth, and its own summary says more."]
    notes += [f"{group_name(group)} was not fitted: {why}." for group, why in fits.failures.items()]
    notes += [
        f"{group_name(group)}: {doubt}" for group, res in fits.items() for doubt in doubts(res)
    ]
    summary = TextSummary(title or "L1 Kernel Density Estimates by Group", notes)
    dropped = f" ({fits.n_dropped:,} missing dropped)" if fits.n_dropped else ""
    summary.add_table(
        [
            ("Variable:", name or fits.endog_names),
            ("No. observations:", f"{sum(res.nobs for res in fits.values()):,.0f}{dropped}"),
            ("Kernel:", next(iter(fits.values())).kernel),
        ]
    )
    rows = [
        {
            fits.group_names + " ": group_name(group),
            "n": f"{res.nobs:,.0f}",
            "Eff. n": f"{res.nobs_effective:,.0f}",
            **{f"{p:.0%}": place(res, res.ppf(p)) for p in (0.25, 0.5, 0.75)},
            "Atoms": f"{sum(res.atoms.values()):.0%}",
            "Map": short_name(res.plan.transform),
            "Degree": str(res.degree),
            "Bandwidth": number(res.bw),
        }
        for group, res in fits.items()
    ]
    idle = {
        "Eff. n": all(res.model.weights is None for res in fits.values()),
        "Atoms": not any(res.atoms for res in fits.values()),
    }
    columns = [column for column in rows[0] if not idle.get(column)]
    summary.add_table([[row[c] for c in columns] for row in rows], [c.rstrip() for c in columns])
    return summary
