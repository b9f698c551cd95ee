"""A roster as files: a page that needs no other, a table, and an agent's file for each pick."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from evolution.algorithms.map_elites import MapElites
from scenarios import Agent, Run, load_agent
from scenarios.config.arguments import checked
from scenarios.config.documents import Table
from scenarios.config.layers import Overrides
from scenarios.play.jobs import check_workers
from scenarios.rosters import building
from scenarios.rosters.building import Selection, Show, select_roster
from scenarios.rosters.judging import Cell
from scenarios.rosters.picks import IN_ORDER, Pick, order_of
from scenarios.storage.champions import AgentLike
from scenarios.storage.columns import with_facts
from scenarios.storage.outputs import OutputFolder, noting_inputs
from scenarios.storage.rosters import INDEX
from scenarios.storage.runs import is_run
from viewer.figures.style import COLOURS, FAINT
from viewer.figures.trails import draw_trails, trail_key
from viewer.reports.blocks import as_figures
from viewer.reports.chart_layout import NARROW, ON_DARK, ON_LIGHT, ROOM, add_key, new_grid
from viewer.reports.csv_tables import to_csv
from viewer.reports.drawings import Drawing, draw
from viewer.reports.labels import fitted
from viewer.reports.templates import render

FORMAT = 1  # of the page and the table
TRAIL_SEED = 0  # every pick is drawn from the same start
PAGE, RECORD = "roster.html", ".roster-checksums.json"
DRAWING_TIME = 0.05, 120.0  # the fewest and the most seconds that a page takes

_PICK = re.compile(r"(style|tier)-[0-9]+\.json")


@dataclass(frozen=True)
class Roster:
    page: Path  # beside it are roster.csv, and NAME.json for each pick
    styles: tuple[Pick, ...]
    tiers: tuple[Pick, ...]
    order: dict[Cell, str] = field(default_factory=dict)  # whether the tiers are in order, by style and kind of level


@dataclass(frozen=True)
class _Trails:
    drawing: Drawing
    caption: str


@checked
@noting_inputs
def roster(
    run: Run | AgentLike,
    out: str | Path,
    *,
    role: str | None = None,
    against: AgentLike | None = None,
    win_rates: Sequence[float] | None = None,
    workers: int | None = None,
    progress: Show | None = None,
    settings: Overrides | None = None,
) -> Roster:
    """Make a roster in the folder `out`, from a run or an agent: a tier for each win rate, and any distinct styles.

    By default, the role is the first that evolved, and the win rates are 0.2, 0.5 and 0.8. The default opponent is the
    programmed player that the role trained against, or else `hunter`. `settings` changes the game in which the win
    rates are measured.
    """
    source, folder = _source(run), Path(out)
    check_workers(workers)
    output, table, page = OutputFolder(folder, _is_unrecorded_part, RECORD), folder / INDEX, folder / PAGE
    output.check([table, page, *(path for path in folder.glob("*.json") if _PICK.fullmatch(path.name))])
    selection = select_roster(source, role, against, win_rates, settings, workers, progress or (lambda *_: None))
    picks, order = (*selection.styles, *selection.tiers), order_of(selection.tiers)
    agents = {folder / f"{pick.name}.json": pick.agent.as_json() for pick in picks}
    output.write(agents | {table: to_csv([_row(pick, order) for pick in picks]), page: _page(selection, order)})
    return Roster(page, selection.styles, selection.tiers, order)


def _source(given: Run | AgentLike) -> Run | Agent:
    if isinstance(given, Run | Agent):
        return given
    return Run(given) if isinstance(given, str | Path) and is_run(Path(given)) else load_agent(given)


def _is_unrecorded_part(path: Path) -> bool:
    """A roster that kept no checksums wrote its agents, then its table, and its page once that was drawn.

    So the files' times show an edit. In a copy that did not keep them, nothing counts as untouched.
    """
    table, page = path.with_name(INDEX), path.with_name(PAGE)
    if not (table.is_file() and page.is_file() and b'<meta name="gridvision-roster-format"' in page.read_bytes()):
        return False
    changed, listed, drawn = (each.stat().st_mtime for each in (path, table, page))
    is_part = path in (table, page) or (bool(_PICK.fullmatch(path.name)) and changed <= listed)
    return is_part and DRAWING_TIME[0] < drawn - listed < DRAWING_TIME[1]


def _row(pick: Pick, order: dict[Cell, str]) -> Table:
    tier = {"wanted": "" if pick.wanted is None else pick.wanted, "out_of_reach": int(pick.out_of_reach)}
    head = {"pick": pick.name, "file": f"{pick.name}.json", "role": pick.agent.role} | tier
    tail: Table = {name: getattr(pick, name) for name in ("rate", "difficulty", "handicap", "finds_still_player")}
    tail |= {f"{verb}_command": command for verb, command in _commands(pick).items()}
    for (style, kind), rate in pick.cells.items():
        tail[f"rate against {style} on {kind}"] = rate.value
        tail[f"order against {style} on {kind}"] = order.get((style, kind))
    return with_facts(head, {name: figure.value for name, figure in pick.facts.items()}, later=tail) | tail


def _commands(pick: Pick) -> dict[str, str]:
    """As they are typed in the roster's folder."""
    options = {"watch": "", "play": "", "export": f" --to js --out {pick.name}"}
    return {verb: f"gridvision {verb} {pick.name}.json{more}" for verb, more in options.items()}


def _page(selection: Selection, order: dict[Cell, str]) -> str:
    picks, archive = (*selection.styles, *selection.tiers), selection.archive
    return render(
        "roster.html",
        selection=selection,
        judge=selection.judge,
        name=selection.judge.game.name,
        description=selection.judge.game.description,
        facts=_facts(selection),
        order=order,
        in_order=IN_ORDER,
        commands={pick.name: _commands(pick).values() for pick in picks},
        percent=lambda share: "–" if np.isnan(share) else f"{share:.0%}",
        grid=archive and draw(_grid_figure(archive, selection.styles), "grid", "The best fitness in each cell"),
        trails={pick.name: _trails(pick) for pick in picks},
        remarks={pick.name: _remark(pick, selection) for pick in picks},
        twins={pick.name: [other.name for other in picks if _are_twins(pick, other)] for pick in picks},
        figures={pick.name: {name: _figures(pick, name) for name in _measured(pick)} for pick in picks},
        episodes=selection.judge.whole(building.BUDGET.final),
        still=building.BUDGET.still,
        format=FORMAT,
    )


def _facts(selection: Selection) -> dict[str, object]:
    judge = selection.judge
    facts = {"Role": judge.role, "Against": judge.opponent, "Seed": judge.game.seed, "Generation": selection.generation}
    return {name: value for name, value in facts.items() if value is not None}


def _are_twins(pick: Pick, other: Pick) -> bool:
    """Whether two picks are one agent under two names."""
    same_handicap = pick.agent.handicap == other.agent.handicap
    return pick is not other and same_handicap and np.array_equal(pick.agent.genes, other.agent.genes)


def _remark(pick: Pick, selection: Selection) -> str:
    if pick.wanted is None:
        assert selection.archive
        return f"Compared with the other styles: {_traits(pick, selection.styles, selection.archive.measures)}."
    if pick.out_of_reach:
        return f"The target of {pick.verdict}."
    wins, draws, losses, contact = (f"{pick.outcomes[name]:.0%}" for name in ("wins", "draws", "losses", "contact"))
    return f"It won {wins} of its games, drew {draws} and lost {losses}. It saw its opponent in {contact}."


def _trails(pick: Pick) -> _Trails:
    game = pick.agent.scenario.start(TRAIL_SEED)
    height, width = game.level.map.marks.shape
    figure = new_grid(1, height=NARROW * float(np.clip(height / width, 0.3, 1.3)) + 0.1, width=NARROW)
    caption = draw_trails(figure.axes[0], game)
    add_key(figure, trail_key(game))
    return _Trails(draw(figure, f"{pick.name}-trails", f"The paths in one game of {pick.name}"), caption)


def _measured(pick: Pick) -> list[str]:
    return [name for name, figure in pick.facts.items() if not np.isnan(figure.value)]


def _figures(pick: Pick, fact: str) -> object:
    size = abs(pick.facts[fact].value)
    is_share = fact in ("win_rate", "win_rate_in_contact") or pick.outcomes.get(fact) == size
    if is_share:
        return as_figures(pick.facts[fact].within(0, 1), ".0%")
    return as_figures(pick.facts[fact], f",.{(size < 100) + (size < 1)}f")


def _traits(pick: Pick, styles: Sequence[Pick], measures: Sequence[str]) -> str:
    """In which third of the styles' range each of its measures lies."""
    words = []
    for name in measures:
        values = [each.facts[name].value for each in styles]
        third = int(3 * (pick.facts[name].value - min(values)) / np.ptp(values)) if np.ptp(values) else 1
        words.append(f"{('low', 'medium', 'high', 'high')[third]} {name.replace('_', ' ')}")
    return ", ".join(words)


def _grid_figure(archive: MapElites, styles: Sequence[Pick]) -> Figure:
    """A panel for each pair of measures. Of three, it shows the fittest along the third."""
    pairs, cells = list(combinations(range(len(archive.measures)), 2)), archive.cells_of(archive.places)
    figure = new_grid(len(pairs), height=4.2, width=4.8)
    for axes, (across, up) in zip(figure.axes, pairs, strict=True):
        best = np.full((archive.cells, archive.cells), np.nan)
        np.fmax.at(best, (cells[:, up], cells[:, across]), archive.fitness)
        edges = [np.linspace(low, high, archive.cells + 1) for low, high in archive.bounds[[across, up]]]
        mesh = axes.pcolormesh(*edges, best, cmap="viridis", vmin=archive.fitness.min(), vmax=archive.fitness.max())
        axes.set_facecolor(FAINT)
        names = archive.measures[across], archive.measures[up]
        axes.set(xlabel=fitted(names[0].replace("_", " "), ROOM), ylabel=fitted(names[1].replace("_", " "), ROOM))
        axes.locator_params(nbins=4)
        for number, pick in enumerate(styles, 1):
            x, y = (np.clip(pick.facts[name].value, *edge[[0, -1]]) for name, edge in zip(names, edges, strict=True))
            badge = {"boxstyle": "circle", "facecolor": ON_DARK, "edgecolor": COLOURS[1], "linewidth": 1.5}
            axes.text(x, y, str(number), color=ON_LIGHT, ha="center", va="center", bbox=badge)
        figure.colorbar(mesh, ax=axes, label="fitness in training", location="bottom").ax.locator_params(nbins=4)
    return figure
