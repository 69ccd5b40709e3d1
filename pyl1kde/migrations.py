"""The versions of the plain form, and the step from each to the next."""

from pyl1kde.exchange import Plain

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
    """R sends a density without its `data` where it can, so this must not need them."""

    def density(fit: Plain) -> Plain:
        plan = fit["plan"]
        bandwidth = plan["selection"]["bandwidth"] * plan["adjust"]
        return fit | {"curve": {"tail_scale": bandwidth} | fit["curve"]}

    if plain["kind"] == "density":
        plain = density(plain)
    if plain["kind"] == "groups":
        plain = plain | {"groups": list(map(density, plain["groups"]))}
    return plain | {"version": 2}
