import subprocess
import sys

import numpy as np
import pytest

import scenarios
from controllers.action_rules.design import ActionRules
from controllers.action_rules.notation import RuleNotation
from evolution.algorithms.operators import random_genomes, usual_mutation
from gridvision.worlds import Arena
from tests.staging import action_of, arena

SPEC = Arena().spec()
SHOOT = {"action": "shoot", "importance": 6, "colours": {"foe": 3}, "mask": [1, 2, 3, 2, 1]}
TO_THE_WALL = {"action": "accelerate", "ranges": {"obstacle": 2}, "colours": {"obstacle": 3}, "mask": [1] * 3}
YARD = "\n".join(["." * 13] * 3 + ["...#........."] + ["." * 13] + ["...a.....V..."] + ["." * 13] * 4)


@pytest.mark.parametrize(("arbitration", "action"), [("one", (0, 0, 0, 1)), ("move-and-shoot", (0, -1, 0, 1))])
def test_only_with_shooting_apart_does_a_body_move_one_way_and_shoot_another(arbitration, action):
    design = ActionRules(rules=2, arbitration=arbitration)
    game = arena(YARD, design.build(SPEC), np.array(RuleNotation(design, SPEC, "").genes([SHOOT, TO_THE_WALL])))
    game.step(advance=False)
    assert action_of(game, 0) == pytest.approx(action, abs=0.2)


def test_simple_rules_heed_one_or_two_kinds_through_a_mask_with_no_negative_tap():
    design, rng = ActionRules(start="simple"), np.random.default_rng(0)
    genome, notation = design.build(SPEC).genome, RuleNotation(design, SPEC, "")
    rules = [rule for genes in random_genomes(genome, 50, rng) for rule in notation.fields(genes)]
    assert {np.count_nonzero(list(rule["colours"].values())) for rule in rules} == {1, 2}
    assert all(min(rule["mask"]) > 0 and rule["weight"] == 0 and rule["enabled"] for rule in rules)


def test_two_mutants_in_five_have_one_rule_changed_as_a_whole():
    genome, rng = ActionRules(start="simple").build(SPEC).genome, np.random.default_rng(0)
    mutate, parents = usual_mutation(genome, rng, rate=0, jump_rate=0), random_genomes(genome, 400, rng)
    changed = [(mutate(genes.copy())[0] != genes).reshape(4, -1).any(axis=1).sum() for genes in parents]
    assert set(changed) == {0, 1}
    assert np.mean(changed) == pytest.approx(0.39, abs=0.06)


@pytest.mark.parametrize("language", ["python", "c"])
def test_rules_that_shoot_apart_are_exported(language, tmp_path):
    scenarios.export("arena-tuned/avatar", language, tmp_path, steps=500)
    if language == "c":
        subprocess.run(["cc", "-std=c99", "-Wall", "-Werror", "selftest.c", "-lm"], cwd=tmp_path, check=True)
    subprocess.run([sys.executable, "selftest.py"] if language == "python" else ["./a.out"], cwd=tmp_path, check=True)
