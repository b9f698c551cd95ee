"""Whether a run learnt: a paired test of its champion against generation 0's, on episodes that chose neither."""

from collections.abc import Mapping

import numpy as np

from evolution.intervals import ALPHA, estimate, number_format
from evolution.seeds import Stream
from scenarios.config.documents import Table
from scenarios.play.jobs import Workers
from scenarios.play.scoring import fresh_seeds, score_genomes
from scenarios.storage.runs import Run

RISK = 0.01  # that any role's interval misses
RIVALS = 10  # in co-evolution, champions of each other role, from generation 0 to the last


def verdict_on(run: Run, role: str, champion: np.ndarray, last: int, episodes: int, pool: Workers) -> Table:
    """Both play the same seeds against the same rivals, at full difficulty."""
    match, past = run.scenario.match, [run.history[int(at)].champions for at in np.linspace(0, last, RIVALS).round()]
    champions = {name: np.array([each[index] for each in past]) for index, name in enumerate(run.roles)}
    pair = np.array([champion, champions.pop(role)[0]])
    seeds = fresh_seeds(match, run.scenario.seed or 0, episodes, Stream.VERDICT)
    final, first = score_genomes(match, role, pair, seeds, pool, champions)
    gain = estimate(final - first, tries=round(ALPHA / RISK) * len(run.roles))
    return {"better": gain.low > 0, "gain": gain.value, "interval": [gain.low, gain.high], "episodes": episodes}


def verdicts_in_words(verdicts: Mapping[str, Table]) -> str:
    """A sentence for each role, on one line."""
    sentences = []
    for role, verdict in verdicts.items():
        who = "the champion" if len(verdicts) == 1 else f"the champion of {role}"
        low, high = verdict["interval"]
        spec = number_format(low, high, decimals=2, commas=True)
        gain = f"{verdict['gain']:{spec}} ({1 - RISK:.0%}: {low:{spec}} to {high:{spec}})"
        if verdict["better"]:
            sentences.append(f"It learnt: {who} did better than generation 0's, by {gain}.")
        else:
            sentences.append(f"No learning was shown: {who} led generation 0's by {gain}.")
    return " ".join(sentences)


def fate_in_words(run: Run, role: str) -> str:
    """What has become of one role of an ecology."""
    if (end := run.extinctions().get(role)) is not None:
        return f"{role} died out in generation {end}."
    first, *_, last = 2 * [row for row in run.log() if row["role"] == role]
    spec = number_format(first["mean"], last["mean"], commas=True)
    change = f"from {first['mean']:{spec}} to {last['mean']:{spec}}"
    return f"{role}: {last['alive']:,} alive. Their measured fitness went {change}."
