"""The end of a run. The best training score is partly luck, so a play-off on fresh seeds picks each champion."""

import numpy as np

from evolution.search import Search
from evolution.seeds import Stream, episode_seeds
from gridvision.files import write_text
from scenarios.config.documents import to_json
from scenarios.play.jobs import Workers, trials_job
from scenarios.play.lineups import matchup
from scenarios.play.scoring import fresh_seeds, score_role
from scenarios.runs.ecosystem import Ecosystem
from scenarios.runs.search_loop import fitness_by_role
from scenarios.runs.verdicts import verdict_on
from scenarios.storage.agents import Agent
from scenarios.storage.runs import RESULT, Run

MEMBERS, CHAMPIONS = 12, 12  # who enters the play-off
RIVALS = 16  # in co-evolution, past champions of each other role
PLAYOFF_EPISODES, SCORE_EPISODES = 64, 200  # at the most: a short run gets a short ending
ECOLOGY_EPISODES = 5  # each of which costs as much as a generation


def select_champions(run: Run, search: Search | Ecosystem, pool: Workers) -> None:
    """Pick, score and save the champions. The result file comes last, and marks the run as finished."""
    last = run.history[search.generation - 1]
    count = ECOLOGY_EPISODES if last.census else min(max(last.episodes // 10, 20), SCORE_EPISODES)
    scores, verdicts = {}, {}
    for index, role in enumerate(run.roles):
        genes = last.champions[index] if isinstance(search, Ecosystem) else _playoff(run, search, index, pool)
        agent = Agent.of(run.scenario, role, genes, last.number)
        game, _ = matchup(agent)
        seeds = fresh_seeds(game.match, search.seed, count, Stream.FINAL_SCORE)
        scores[role] = score_role(game.match, role, seeds, pool).summary()
        verdicts[role] = verdict_on(run, role, agent.genes, last.number, count, pool)
        agent.save(run.path / f"{role}.json")
    result = {"generation": last.number, "episodes": last.episodes, "scores": scores, "verdicts": verdicts}
    if last.census:
        result["alive"] = {role: census.alive for role, census in zip(run.roles, last.census, strict=True)}
        result["died_out"] = run.extinctions()
    write_text(run.path / RESULT, to_json(result))


def _playoff(run: Run, search: Search, index: int, pool: Workers) -> np.ndarray:
    """Every entrant plays the same seeds and rivals, at full difficulty."""
    scenario, role, last = run.scenario, run.roles[index], search.generation - 1
    entering, opposing = generations_in(search.settings.playoff, last)
    given = [*search.ranked[index][:MEMBERS], *(run.history[number].champions[index] for number in entering)]
    entrants = np.array(list({genes.tobytes(): genes for genes in given}.values()))
    past = [run.history[number].champions for number in opposing]
    rivals = {other: np.array([each[at] for each in past]) for at, other in enumerate(run.roles) if other != role}
    maps = len(scenario.levels)
    rounds = min(max(run.history[last].episodes // (10 * len(entrants)), 2), PLAYOFF_EPISODES)
    seeds = episode_seeds(search.seed, (Stream.PLAYOFF, index), 0, 1, -(-rounds // maps) * maps)
    seeds = scenario.levels.for_training(seeds, seeds)
    facts = pool.play(trials_job(scenario.match, role, entrants, np.tile(seeds, (len(entrants), 1)), rivals))
    scores = search.relative_fitness(fitness_by_role(scenario.match, facts), index)
    return entrants[scores.reshape(len(entrants), -1).mean(axis=1).argmax()]


def generations_in(playoff: str, last: int) -> tuple[np.ndarray, np.ndarray]:
    """Those whose champions enter, and those whose champions are the rivals."""
    if playoff == "late":
        return np.arange(last, -1, -1)[:CHAMPIONS], np.linspace(last, last // 2, RIVALS).astype(int)
    shares = np.linspace(1, 0, RIVALS)  # squared below, for the early champions are the least alike
    return np.linspace(last, last // 3, 2 * CHAMPIONS).astype(int), (last * shares * shares).astype(int)
