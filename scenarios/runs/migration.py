"""Checkpoints of earlier formats, as the present one."""

from scenarios.settings.documents import Table


def migrated(search: Table) -> Table:
    """Format 1 knew only genetic algorithms and two roles, and listed rivals under the role that met them."""
    if "species" not in search:
        return search
    species = search.pop("species")
    return search | {
        "populations": [{"rng": each.pop("rng"), "algorithm": each} for each in species],
        "number": species[0]["generation"],
        "rivals": search["rivals"][::-1],
        "pending": [_brood(**brood) for brood in search["pending"]],
    }


def _brood(species: int, purpose: str, rivals: object, **rest: object) -> Table:
    others = [] if rivals is None else [rivals, None] if species else [None, rivals]
    return {"role": species, "bout": purpose == "bout", "rivals": others, **rest}
