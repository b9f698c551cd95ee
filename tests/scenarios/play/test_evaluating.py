import numpy as np
import pytest

import scenarios
from gridvision import GridvisionError

ANIMALS, AVATAR = (scenarios.load_agent(f"arena/{role}") for role in ("animals", "avatar"))


def test_against_an_agent_the_fitness_and_facts_are_those_of_a_score():
    score = scenarios.score(ANIMALS, against=AVATAR, scenario="arena", episodes=4)
    fitness, facts = scenarios.evaluate("arena", [ANIMALS.genes] * 2, score.seeds, against="arena/avatar", facts=True)
    assert np.array_equal(fitness, [score.fitnesses] * 2)
    assert all(np.array_equal(facts[name][1], values) for name, values in {**score.facts, **score.headlines}.items())


def test_opponents_genomes_play_the_seeds_in_turn():
    rivals = [ANIMALS.genes, np.zeros_like(ANIMALS.genes)]
    mixed = scenarios.evaluate("arena", AVATAR.genes, range(4), against={"animals": rivals})
    first, second = (scenarios.evaluate("arena", AVATAR.genes, range(4), against={"animals": each}) for each in rivals)
    assert np.array_equal(mixed, np.where([1, 0, 1, 0], first, second))
    assert not np.array_equal(first, second)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"role": "avatar"}, "give all but one a player with against="),
        ({"against": {"animal": "hunter"}}, "Did you mean"),
        ({"role": "avatar", "against": {"avatar": "hunter"}}, "its own opponent"),
        ({"against": {"animals": [1, 2]}}, "against.animals"),
    ],
)
def test_a_bad_line_up_is_refused(options, message):
    with pytest.raises(GridvisionError, match=message):
        scenarios.evaluate("arena", AVATAR.genes, [1], **options)
