import json

import numpy as np
import pytest

from gridvision import GridvisionError
from scenarios import Agent, load_agent, load_scenario
from scenarios.play.lineups import lineup

RULES = """
role = "avatar"
controller = "action-rules"
[[rule]]
action = "shoot"
colours = { foe = 3 }
[[rule]]
action = "accelerate"
"""


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


def fields(scenario, role):
    agent = Agent(scenario, role)
    return agent.notation.fields(agent.genes)


def ending(agent):
    game = lineup(agent, {"world.ticks": 100}).start(5)
    while not game.over:
        game.step()
    return [game.state.bodies[name].tolist() for name in ("x", "y", "heading", "health")]


@pytest.mark.parametrize("controller", ["action-rules", "cyclic", "elman", "perceptron"])
@pytest.mark.parametrize(("preset", "role"), [("arena", "avatar"), ("room", "shooter")])
def test_the_editable_form_plays_the_same_game(tmp_path, preset, role, controller):
    scenario = load_scenario(preset, {f"roles.{role}.controller": controller})
    genome, rng = scenario.controllers[role].genome, np.random.default_rng(4)
    genes = (
        rng.normal(size=genome.size)
        if genome.kind == "reals"
        else rng.integers(genome.low, genome.high + 1, genome.size)
    )
    agent = Agent.of(scenario, role, genes)
    agent.save(tmp_path / "mine.toml")
    assert "genes =" not in (tmp_path / "mine.toml").read_text(encoding="utf-8")
    assert ending(load_agent(tmp_path / "mine.toml")) == ending(agent)


def test_the_rules_written_decide_how_many_there_are(write):
    agent = load_agent(write("mine.toml", RULES))
    assert agent.scenario.roles["avatar"].options["rules"] == 2
    assert len(agent.genes) == 90


def test_json_takes_the_same_fields_as_toml(write):
    rules = [{"action": "shoot", "colours": {"foe": 3}}, {"action": "accelerate"}]
    text = json.dumps({"role": "avatar", "controller": "action-rules", "rule": rules})
    assert load_agent(write("a.json", text)).genes.tolist() == load_agent(write("a.toml", RULES)).genes.tolist()


def test_fields_replace_the_genes_and_count_of_a_base(write):
    write("base.toml", f'extends = "arena"\n[roles.avatar]\nrules = 3\ngenes = {[0] * 135}')
    scenario = load_scenario(write("mine.toml", 'extends = "base.toml"\n[[roles.avatar.rule]]\naction = "shoot"'))
    assert [rule["action"] for rule in fields(scenario, "avatar")] == ["shoot"]


def test_genes_replace_the_fields_of_a_base():
    scenario = load_scenario("wander", {"roles.animals.genes": [0] * 180})
    assert scenario.roles["animals"].genes == (0,) * 180


@pytest.mark.parametrize("controller", ["action-rules", "cyclic"])
def test_naming_the_controller_again_lets_the_role_evolve(controller):
    assert load_scenario("wander", {"roles.animals.controller": controller}).evolving == ("animals",)


def test_one_field_can_be_changed_over_fields_genes_or_an_agent(write):
    agent = write("mine.toml", RULES)
    change = {"roles.avatar.rule.1.colours.friend": -2}
    for scenario in (
        load_scenario("arena", {"roles.avatar.rule": [{"action": "shoot", "colours": {"foe": 3}}]}),
        lineup(agent),
        write("game.toml", 'extends = "arena"\n[roles.avatar]\nagent = "mine.toml"'),
    ):
        colours = fields(load_scenario(scenario, change), "avatar")[0]["colours"]
        assert (colours["foe"], colours["friend"]) == (3, -2)
    assert fields(load_scenario("wander", {"roles.animals.rule.1.weight": 4}), "animals")[0]["weight"] == 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (RULES + "importance = 9", r"mine.toml: rule.2.importance: must be a whole number from 0 to 6"),
        ("genes = [1]" + RULES, "mine.toml: rule: cannot be given as well as genes"),
        ("options.rules = 4" + RULES, "mine.toml: rules: is 4, but 2 are written out"),
        (RULES + '[[rule]]\naction = "null"\n' * 61, "from 1 to 62, but is 63"),
        (RULES.replace("action-rules", "cyclic"), "mine.toml: rule: is not a setting here"),
        (RULES.partition("[[")[0] + '[rule]\naction = "shoot"', "must be a list of tables"),
    ],
)
def test_a_bad_agent_file_is_refused_with_its_name_and_key(write, text, message):
    with pytest.raises(GridvisionError, match=message):
        load_agent(write("mine.toml", text))


@pytest.mark.parametrize(
    ("preset", "key", "message"),
    [
        ("wander", "roles.animals.rule.2.weight", "--set: roles.animals.rule.2.weight: .* numbered 1 to 1"),
        ("wander", "roles.animals.rule.1.mask.3", "mask is not a table"),
        ("wander", "roles.avatar.rule.1.weight", "is not a field of the controller 'idle'"),
        ("arena", "roles.animals.rule.1.weight", "has no genes yet"),
    ],
)
def test_a_change_to_a_field_that_is_not_there_is_refused(preset, key, message):
    with pytest.raises(GridvisionError, match=message):
        load_scenario(preset, {key: 2})
