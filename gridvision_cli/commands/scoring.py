"""The commands that measure agents: score and rate."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

import scenarios
from gridvision_cli.options import AgentName, Blind, InScenario, Settings, Trust, Workers, grant_trust, overrides
from gridvision_cli.terminal import say

EXPLOITS = Path("exploits")

Seed = Annotated[int, typer.Option(metavar="N", help="The random seed for the episodes.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the results as JSON.")]


def score(
    agent: AgentName,
    against: Annotated[
        str | None,
        typer.Option(
            metavar="AGENT", help="The opponent. Default: the fixed one it trained against, or a scripted one."
        ),
    ] = None,
    scenario: InScenario = None,
    settings: Settings = None,
    episodes: Annotated[
        int | None, typer.Option(metavar="N", help="The number of episodes to play. Default: at least 200.")
    ] = None,
    seed: Seed = 0,
    workers: Workers = None,
    blind: Blind = False,
    as_json: AsJson = False,
    trust: Trust = False,
) -> None:
    """Score an agent on episodes that it was not trained on."""
    grant_trust(trust, agent, against, scenario, settings=settings)
    options: dict[str, Any] = {"episodes": episodes, "seed": seed, "workers": workers, "blind": blind}
    result = scenarios.score(agent, against=against, scenario=scenario, settings=overrides(settings), **options)
    say(json.dumps(result.summary()) if as_json else score_in_words(result.summary()) + ", played blind" * blind)
    if result.table and not as_json:
        say(f"\n{result.table}")


def rate(
    agents: Annotated[
        list[str], typer.Argument(metavar="AGENT...", help="One or more agents, runs, presets or programmed players.")
    ],
    scenario: InScenario = None,
    episodes: Annotated[int, typer.Option(metavar="N", help="The number of games per pair, on each side.")] = 100,
    seed: Seed = 0,
    workers: Workers = None,
    exploit: Annotated[
        bool, typer.Option("--exploit", help="Also evolve a new opponent against each agent, to find its weak spots.")
    ] = False,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help=f"Where --exploit saves its opponents. Default in the dungeon: {EXPLOITS}."),
    ] = None,
    as_json: AsJson = False,
    trust: Trust = False,
) -> None:
    """Rate agents against each other and programmed players."""
    if out and not exploit:
        raise typer.BadParameter("only --exploit has anything to save", param_hint="--out")
    grant_trust(trust, *agents, scenario)
    found = scenarios.rate(*agents, scenario=scenario, episodes=episodes, seed=seed, workers=workers, exploit=exploit)
    if not as_json:
        say("\n".join(_rating_lines(found)))
    is_hunt = any(agent.scenario.world.is_hunt() for each in found.exploiters.values() for agent in each)
    saved = found.save_exploiters(out or EXPLOITS) if out or is_hunt else {}
    files = {name: [*map(str, paths)] for name, paths in saved.items()}
    if as_json:
        say(json.dumps(found.summary() | ({"exploit_files": files} if files else {})))
        return
    for file in (file for each in files.values() for file in each):
        say(f"To see how it plays: gridvision watch {file}")


def score_in_words(summary: dict[str, Any]) -> str:
    from evolution.intervals import Estimate, number_format  # slow to import, and every command loads this file

    fitness = Estimate(summary["fitness"], *(summary["interval"] or ()))
    others = summary.keys() - {"role", "episodes", "fitness", "interval", "steps", "ticks", "table"}
    facts = "".join(f", {name.replace('_', ' ')} {value:z.2f}" for name, value in summary.items() if name in others)
    return f"{summary['role']}: fitness {fitness:{number_format(fitness)}}{facts}, over {summary['episodes']} episodes"


def _rating_lines(found: "scenarios.Ratings") -> Iterator[str]:
    """A row for each player, whose win rates are in columns under the others' ranks."""
    from statistics import fmean  # slow to import, and every command loads this file

    names, width = list(found.ratings), max(len("By side"), *map(len, found.ratings))
    yield f"In {found.scenario}, {found.episodes} games a pair on each side. Win rates are row against column."
    yield "A draw counts half."
    yield ""
    yield f"    {'Player':<{width}}  Rating  95% interval" + "".join(f"{rank:>6}" for rank in range(1, len(names) + 1))
    for rank, (name, rating) in enumerate(found.ratings.items(), 1):
        rates = "".join(f"{found.win_rates[name][other]:>6.0%}" if other != name else f"{'.':>6}" for other in names)
        yield f"{rank:>2}  {name:<{width}}  {rating.value:>6.0f}  {rating.low:>4.0f} to {rating.high:>4.0f}{rates}"
    yield ""
    yield f"    {'In all':<{width}}     Wins    Draws   Losses  Contact"
    for rank, name in enumerate(names, 1):
        shares = (fmean(table[name].values()) for table in (found.wins, found.draws, found.losses, found.contact))
        yield f"{rank:>2}  {name:<{width}}" + "".join(f"{share:>9.0%}" for share in shares)
    yield ""
    yield f"    {'By side':<{width}}" + "".join(f"{role:>{max(len(role) + 2, 9)}}" for role in found.by_role)
    for rank, name in enumerate(names, 1):
        sides = (f"{fmean(table[name].values()):>{max(len(role) + 2, 9)}.0%}" for role, table in found.by_role.items())
        yield f"{rank:>2}  {name:<{width}}" + "".join(sides)
    if found.circle or found.exploited:
        yield ""
    if found.circle:
        chain = ", which beats ".join([*found.circle[1:], found.circle[0]])
        yield f"These players beat each other in a circle, which ratings cannot show: {found.circle[0]} beats {chain}."
    for name, share in found.exploited.items():
        outcomes = ", ".join(f"{outcome} {each:.0%}" for outcome, each in found.exploit_outcomes[name].items())
        yield f"A fresh opponent, evolved against {name}, has a win rate of {share:.0%}: {outcomes}."
