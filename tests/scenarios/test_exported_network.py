"""The general network in any game, a world's own senses and actions, and tiers of one genome."""

from pathlib import Path

import pytest

from scenarios import Agent, evolve, export, load_agent, load_scenario
from tests.exports import AT_HAND, QUICK, assert_exact, imported, needs, save_roster, with_random_genes
from tests.worlds import named_world

EXAMPLES = Path(__file__).parents[2] / "examples"
SLEEPERS = {"field_of_view": 120, "hearing": 30, "asleep": True}


def guards(level=None, **traits):
    settings = {f"world.roles.guards.{key}": value for key, value in traits.items()}
    settings |= {"world.map": level} if level else {}
    return Agent.of(load_scenario("dungeon", settings), "guards", load_agent("dungeon/guards").genes)


def test_an_evolved_courier_is_exact(tmp_path):
    small = {"evolution.population": 4, "evolution.trials": 1}
    run = evolve(EXAMPLES / "courier.py", tmp_path / "run", generations=1, settings=small, workers=1)
    assert_exact(run.champion(), tmp_path, 400)


@pytest.mark.parametrize(("game", "role"), [("moths", "collector"), ("oracle", "picker")])
def test_an_own_action_and_a_fan_of_rays_are_exact(tmp_path, game, role):
    assert_exact(with_random_genes(load_scenario(EXAMPLES / f"{game}.py"), role), tmp_path, 400, QUICK)
    assert "places" not in (tmp_path / "agent.py").read_text("utf-8").lower()


@pytest.mark.parametrize("traits", [{}, SLEEPERS], ids=["as bundled", "sleepers"])
def test_the_guards_are_exact(tmp_path, traits):
    assert_exact(guards(**traits), tmp_path, 1500)


def test_the_explorer_is_exact(tmp_path):
    scenario = load_scenario(
        "dungeon", {"roles.player": {"controller": "explorer"}, "roles.guards": {"controller": "explorer"}}
    )
    assert_exact(Agent(scenario, "guards"), tmp_path, 2000, ["js"] if "js" in AT_HAND else ["python"])


@needs("node")
def test_the_memory_of_places_is_exact_where_it_wraps_round_and_rays_are_lost(tmp_path):
    assert_exact(guards("generated:caves:150x130#2", noise=0.1), tmp_path, 4800, ["js"])


@needs("node")
@pytest.mark.parametrize("eye", ["of_fan(7, 100, 30.5)", "of_ring(9, 5.5)"])
def test_the_memory_of_places_is_exact_among_discs(tmp_path, eye):
    scenario = load_scenario(named_world(tmp_path, eye=eye), {"roles.player.places": True, "world.ticks": 60})
    assert_exact(with_random_genes(scenario, "player"), tmp_path, 400, ["js"])


TAKEN = {
    "senses": ("heading", "own_heading", "switch", "float", "constructor", "rays", "a_1", "a1", "x_forward", "x_right"),
    "actions": ("throw", "action", "lock", "equals", "count", "agent_action", "signal"),
}


@pytest.mark.parametrize(("controller", "languages"), [("network", AT_HAND), ("steering", QUICK)])
def test_names_that_a_language_has_taken_still_work(tmp_path, controller, languages):
    scenario = load_scenario(named_world(tmp_path, **TAKEN), {"roles.player.controller": controller})
    agent = with_random_genes(scenario, "player")
    assert_exact(agent, tmp_path, 30, languages)
    source, page, *_ = export(agent, "python", tmp_path, steps=1)
    assert imported(source).Action._fields[4:] == TAKEN["actions"]
    assert imported(source).Senses._fields[-10:-6] == ("own_heading", "own_own_heading", "switch", "own_float")
    assert "The world's `heading` is `own_heading` here" in page.read_text("utf-8")


def test_an_agent_that_sees_a_picture_has_its_worlds_names_too(tmp_path):
    world = named_world(tmp_path, senses=("frame",), actions=("drop",), eye="of_fan(8, 90, 9, picture=True)")
    assert_exact(
        with_random_genes(load_scenario(world, {"roles.player.controller": "elman"}), "player"), tmp_path, 20, QUICK
    )


OWN_DESIGN = """
import gridvision as gv

def act(params, memory, view, action):
    action.forward = 1.0
    action.put_down = params[0] * gv.own_sense(view, 0) + gv.moved(view)[0]

class Mine(gv.Design):
    def build(self, spec):
        return gv.Controller(act, gv.Genome("reals", 1))

    def export(self, spec, params):
        return {
            "python": "action.forward = 1; action.put_down = params[0] * senses.is_laden + senses.moved_ahead",
            "c": "action->forward = 1; action->put_down = params[0] * senses->is_laden + senses->moved_ahead;",
            "js": "action.forward = 1; action.putDown = params[0] * senses.isLaden + senses.movedAhead;",
            "csharp": "action.Forward = 1; action.PutDown = @params[0] * senses.IsLaden + senses.MovedAhead;",
            "gdscript": "action.forward = 1; action.put_down = params[0] * senses.is_laden + senses.moved_ahead",
        }
"""


def test_a_users_design_reads_and_sets_its_worlds_names(tmp_path):
    (tmp_path / "mine.py").write_text(OWN_DESIGN, encoding="utf-8")
    world = named_world(tmp_path, senses=("is_laden",), actions=("put_down",))
    scenario = load_scenario(world, {"roles.player.controller": f"{tmp_path / 'mine.py'}:Mine"})
    assert_exact(Agent.of(scenario, "player", [0.125]), tmp_path, 20)


def test_tiers_share_one_table_of_weights_and_each_gives_a_body_its_own_handicap(tmp_path):
    tiers = [guards(handicap=handicap) for handicap in (0.5, 0.25, 0)]
    assert_exact(save_roster(tmp_path / "tiers", *tiers), tmp_path, 300)
    kit = imported(tmp_path / "agent.py")
    assert len(kit.BRAINS) == 1
    for member, tier in enumerate(tiers):
        motion, mind = tier.scenario.world.spec_of("guards").motion, kit.Agent(member)
        body, foe = kit.spawn(0.5, 0.5, 0), kit.spawn(4.5, 0.5, 1)
        level, shots = kit.Level(5, 1, [False] * 5, [body, foe]), {}
        for tick in range(600):
            mind.think(level, body)
            if kit.steer(body, kit.Action(shoot=1)):
                shots[tick] = abs(kit.launch(level, body).heading)
            kit.move(level, body)
        assert list(shots) == list(range(motion.reaction, 600, motion.refractory))
        assert 0.7 * motion.spread < max(shots.values()) <= motion.spread
