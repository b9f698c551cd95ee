"""The end of a run. The best training score is partly luck, so a play-off on fresh seeds picks each champion."""

import numpy as np

from evolution.search import Search
from evolution.seeds import Stream, episode_seeds
from gridvision.files import write_text
from scenarios.library.agents import Agent
from scenarios.library.lineups import matchup
from scenarios.library.runs import RESULT, Run
from scenarios.playing.jobs import Crew
from scenarios.playing.scoring import fresh_seeds, score_genomes, score_role
from scenarios.settings.documents import to_json

MEMBERS, RECENT_CHAMPIONS = 12, 12  # who enters the play-off
RIVALS = 16  # in co-evolution, the other side's champions from the second half of the run
PLAY_OFF_EPISODES, SCORE_EPISODES = 64, 200  # at the most: a short run gets a short ending


def crown(run: Run, search: Search, crew: Crew) -> None:
    """Pick, score and save the champions. The result file comes last, and marks the run as finished."""
    last = run.history[search.generation - 1]
    count = min(max(last.episodes // 10, 20), SCORE_EPISODES)
    scores = {}
    for index, role in enumerate(run.roles):
        agent = Agent.of(run.scenario, role, _play_off(run, search, index, crew), last.number)
        game, _ = matchup(agent)
        seeds = fresh_seeds(game, search.seed, count, Stream.FINAL_SCORE)
        scores[role] = score_role(game, role, seeds, crew).summary()
        agent.save(run.path / f"{role}.json")
    write_text(run.path / RESULT, to_json({"generation": last.number, "episodes": last.episodes, "scores": scores}))


def _play_off(run: Run, search: Search, index: int, crew: Crew) -> np.ndarray:
    """Every entrant plays the same seeds and rivals, at full difficulty."""
    scenario, role, last = run.scenario, run.roles[index], search.generation - 1
    recent = [run.history[number].champions[index] for number in range(last, max(last - RECENT_CHAMPIONS, -1), -1)]
    entrants = np.array(list({genes.tobytes(): genes for genes in [*search.ranked[index][:MEMBERS], *recent]}.values()))
    rivals = None
    if len(run.roles) == 2:
        numbers = np.linspace(last, last // 2, RIVALS).astype(int)
        rivals = np.array([run.history[number].champions[1 - index] for number in numbers])
    maps = len(scenario.stages)
    rounds = min(max(run.history[last].episodes // (10 * len(entrants)), 2), PLAY_OFF_EPISODES)
    seeds = episode_seeds(search.seed, (Stream.PLAY_OFF, index), 0, 1, -(-rounds // maps) * maps)
    return entrants[score_genomes(scenario, role, entrants, seeds[0], crew, rivals).mean(axis=1).argmax()]
