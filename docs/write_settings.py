"""Write settings.md from the definitions of the settings."""

import json
from collections.abc import Iterable
from pathlib import Path

from controllers import DESIGNS
from evolution import Algorithm
from evolution.algorithms import ALGORITHMS
from evolution.algorithms.genetic import GeneticAlgorithm
from gridvision.settings import Settings, allowed
from gridvision.worlds import WORLDS
from gridvision.worlds.arena.world import ArenaRole, Traits
from scenarios.config.resolving import Heading

INTRODUCTION = """\
# Settings

A scenario is a TOML file. Presets are files of the same kind, and `gridvision check` prints any scenario with every
setting filled in. Here is a short one, `brief.toml`:

```toml
extends = "arena"              # a preset, or another file

[world]
ticks = 300

[roles.animals]
controller = "cyclic"

[evolution]
opponents = "hall-of-fame"
```

`--set world.ticks=200` overrides any key, and text needs no quotes there. Files are named relative to the file that
names them. Changing the world, a controller or the algorithm drops the inherited settings of the old one. The defaults
below are those of a bare scenario; a preset sets its own. `docs/write_settings.py` writes this page.
"""

ARENA_ROLES = f"""\
### `[world.roles.NAME]`

One of [the arena's roles](worlds.md#roles-as-data). It takes the keys below, and these of the world's:
{", ".join(f"`{key}`" for key in Traits.model_fields)}.
The world's `n_animals`, `animal_` and `avatar_` keys give the defaults, and the avatar's `start` is `"start"`.
"""

ROLES = """\
## `[roles.ROLE]`

The roles are `animals`, `avatar` and [any that you add](#worldrolesname) in the arena, `shooter` in the room,
and `ship` in Xpilot. A role evolves if its controller has a genome and it is given no genes.

| Key | Meaning |
|---|---|
| `controller` | One of those below, or `file.py:attribute`. By default `scripted` |
| `agent` | An agent that plays this role as it is, in place of `controller` |
| `genes` | The controller's genes, fixed. [Named fields](explaining.md#editing-an-agent) may give them instead |
| `genomes` | By default `shared`, for clones. With `separate`, [each body is another member](societies.md) |
| `fitness` | Your own fitness function, as `file.py:attribute` |
"""


def table(settings: type[Settings], keys: Iterable[str] | None = None) -> str:
    rows = ["| Key | Default | May be | Meaning |", "|---|---|---|---|"]
    for key in settings.model_fields if keys is None else keys:
        field = settings.model_fields[key]
        default = "" if settings is Heading else f"`{json.dumps(field.default)}`"
        rows.append(f"| `{key}` | {default} | {allowed(field)} | {field.description} |")
    return "\n".join(rows) + "\n"


def page() -> str:
    parts = [INTRODUCTION, "## Above the first table\n", table(Heading), "## `[world]`\n"]
    for kind, world in WORLDS.items():
        parts += [f'### `kind = "{kind}"`\n', table(world)]
    own = [key for key in ArenaRole.model_fields if key not in Traits.model_fields]
    parts += [ARENA_ROLES, table(ArenaRole, own), ROLES]
    for name, design in DESIGNS.items():
        parts += [f'### `controller = "{name}"`\n', f"{design.__doc__}\n"]
        parts += [table(design)] if design.model_fields else []
    parts += [
        "## `[evolution]`\n",
        "`algorithm` is one of those below, by default `tournament`, or [your own](extending.md#an-algorithm).\n",
        table(Algorithm),
    ]
    shared = {key: field.default for key, field in Algorithm.model_fields.items()}
    parts += ["### The genetic algorithms\n", "`tournament`, `queue` and `generational` share these.\n"]
    parts.append(table(GeneticAlgorithm, [key for key in GeneticAlgorithm.model_fields if key not in shared]))
    genetic = {key: field.default for key, field in GeneticAlgorithm.model_fields.items()}
    for name, algorithm in ALGORITHMS.items():
        known = genetic if issubclass(algorithm, GeneticAlgorithm) else shared
        own = [key for key, field in algorithm.model_fields.items() if known.get(key, ...) != field.default]
        parts += [f'### `algorithm = "{name}"`\n', f"{algorithm.__doc__}\n", table(algorithm, own)]
    return "\n".join(parts)


if __name__ == "__main__":
    Path(__file__).with_name("settings.md").write_text(page(), encoding="utf-8", newline="\n")
