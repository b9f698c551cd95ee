"""The general network: its sizes, its notation, and how it is shown and explained."""

from dataclasses import replace

import numpy as np
import pytest

from controllers.network.activity import Activity
from controllers.network.design import Network
from controllers.network.notation import NetworkNotation
from gridvision import GridvisionError, Spec
from gridvision.engine.game import Game
from gridvision.engine.level import Level
from gridvision.jit.kernels import plain
from gridvision.notation import Use
from gridvision.physics.state import MAX_ACTIONS, MAX_KINDS, MAX_SENSES, MOVES, N_KINDS
from scenarios import check, load_scenario
from tests.staging import action_of, arena, random_map
from tests.worlds import named_world

# Its world's names are all ones that the network uses itself.
AWKWARD = Spec.of_fan(9, 90, 8.0, armed=True).within(
    ("route", "heading"), ("bias", "bias_", "memory_1", "foe_forward", "foe_right"), ("circle", "memory_1", "rays")
)
COURIER = Spec.of_octagon(6).within(("food", "nest"), ("carrying",), ("drop",))
DUEL = "....... .a..... ....... .....V. ......."


def random_genes(design, spec, scale=1.0, rows=()):
    return np.random.default_rng(5).normal(0, scale, (*rows, design.build(spec).genome.size))


@pytest.mark.parametrize("spec", [AWKWARD, COURIER])
@pytest.mark.parametrize("scale", [0, 1e-9, 0.2, 3, 1e6])
def test_named_weights_come_back_to_the_bit(spec, scale):
    design = Network(hidden=3, places=True)
    notation, controller, genes = (
        NetworkNotation(design, spec, ""),
        design.build(spec),
        random_genes(design, spec, scale),
    )
    parts = notation.fields(genes)
    assert notation.size(parts) == 3
    assert sum(len(part["weights"]) for part in parts) == len(genes) == len(controller.sections(genes))
    assert controller.params(np.array(notation.genes(parts))).tobytes() == controller.params(genes).tobytes()


def test_a_named_weight_reaches_its_unit_and_all_others_are_zero():
    design = Network(hidden=0)
    spec = arena(DUEL).world.spec()
    genes = NetworkNotation(design, spec, "").genes([{"output": "push_heading", "weights": {"bias": 0.25}}])
    game = arena("....... .a.#... ...#... ...#.V. ...#...", design.build(spec), np.array(genes))
    game.step(advance=False)
    assert action_of(game, 0) == pytest.approx((0.25, 0, 0, 0))


def test_a_misspelt_source_is_refused_by_name():
    with pytest.raises(GridvisionError, match=r"unit.1.weights: has no .*Did you mean carrying"):
        NetworkNotation(Network(), COURIER, "").genes([{"output": "drop", "weights": {"carying": 1}}])


def test_a_knock_out_silences_its_own_weights_and_no_others():
    design = Network(places=True)
    notation, genes = NetworkNotation(design, COURIER, ""), random_genes(design, COURIER)
    variants = design.knock_outs(COURIER, genes)
    assert list(variants) == [
        *("sight of foe", "sight of friend", "sight of food", "sight of nest"),
        *("sense carrying", "action drop", "recurrent units", "route", "rays"),
    ]
    for part, without in variants.items():
        word = {"recurrent units": "memory"}.get(part, part.split()[-1])
        for link, before, after in zip(notation.wiring.links, *map(notation.weights, (genes, without)), strict=True):
            names = link.source if word == "memory" else f"{link.unit}_{link.source}"
            names = "" if "missile" in link.unit and word != "memory" and word not in link.source else names
            also = {"foe": link.unit == "circle", "route": link.source == "chasing"}.get(word, False)
            assert after == pytest.approx(0 if word in names.split("_") or also else before, abs=1e-15), (part, link)


def test_the_words_tell_the_strongest_weights_and_leave_out_what_never_fires():
    notation = NetworkNotation(Network(hidden=0), COURIER, "")
    units = [
        {"output": "push_nearest_food", "weights": {"bias": 3, "carrying": -6, "threat": 4}},
        {"output": "push_nearest_foe", "weights": {"bias": 9}},
    ]
    genes, names = np.array(notation.genes(units)), [*notation.wiring.numbers, *notation.wiring.arrows]
    use = Use(np.array(["foe" not in name and name != "threat" for name in names]), 1)
    assert notation.lines(genes, use)[1:] == [
        *("It pushes:", "  toward the nearest food: -6.00 carrying, +3.00 always"),
        *("It acts when this sum is above 0:", "  drop: +0.00 always"),
    ]
    assert notation.lines(genes)[2] == "  toward the nearest foe: +9.00 always"


@pytest.mark.parametrize(("others", "note"), [({}, ""), ({"carrying": -0.3}, " (smaller terms are left out)")])
def test_an_actions_sum_has_its_bias_and_says_if_it_is_shortened(others, note):
    notation = NetworkNotation(Network(hidden=0), COURIER, "")
    genes = np.array(notation.genes([{"output": "drop", "weights": {"bias": -0.55, "near_nest": 4.91, **others}}]))
    assert notation.lines(genes)[-1] == f"  drop: +4.91 near nest, -0.55 always{note}"


def test_the_mind_shows_the_push_that_it_makes_and_what_decided_it():
    design, spec = Network(hidden=2), arena(DUEL).world.spec()
    notation = NetworkNotation(design, spec, "")
    units = [{}, {}, {"output": "push_foe", "weights": {"bias": 0.5}}, {"output": "rays", "weights": {"bias": 0.2}}]
    genes = np.array(notation.genes([*units, {"output": "lure_heading", "weights": {"bias": 2}}]))
    game = arena(DUEL, design.build(spec), genes)
    game.step(advance=False)
    panels = {panel.title: panel for panel in game.mind(0)}
    seen, done = (dict(zip(each.labels, each.vectors, strict=True)) for each in list(panels.values())[:2])
    assert seen["foe"] == pytest.approx(np.array([4, 2]) / np.hypot(4, 2), abs=0.1)
    assert done["push"] == pytest.approx(0.5 * np.array(seen["foe"]) + done["rays"])
    assert (panels["Recurrent units"].labels, panels["Actions"].labels) == (["memory 1", "memory 2"], ["shoot"])
    assert [name for name, column in notation.deciding(genes, game.memory[:1]).items() if column[0]] == ["foe"]
    assert Activity(notation.wiring, game.memory[:1]).ray_shares.sum() == pytest.approx(1)


def test_a_genome_is_decoded_alike_alone_and_in_a_batch():
    controller, genes = Network().build(AWKWARD), random_genes(Network(), AWKWARD, rows=[5])
    assert controller.params(genes).tobytes() == b"".join(controller.params(row).tobytes() for row in genes)


def test_it_keeps_the_contract_that_check_asks_of_any_controller():
    assert "reals" in check(Network(places=True))


MOST = {
    "kinds": tuple(f"kind_{number}" for number in range(MAX_KINDS - N_KINDS)),
    "senses": tuple(f"way_{number}_{part}" for number in range(MAX_SENSES // 2) for part in ("forward", "right")),
    "actions": tuple(f"act_{number}" for number in range(MAX_ACTIONS - len(MOVES))),
}


@pytest.mark.parametrize(
    ("names", "eye", "hidden"),
    [
        (MOST, "of_ring(256, 30, armed=True)", 64),
        (MOST, "of_fan(255, 200, 9)", 5),
        ({"senses": ("cue",)}, "of_fan(2, 10, 0.5)", 0),
        ({"actions": ("drop",)}, "of_octagon(2, field_of_view=90, noise=0.3)", 1),
    ],
)
def test_at_any_size_plain_python_plays_the_same_game_within_its_arrays(tmp_path, names, eye, hidden):
    world, design = load_scenario(named_world(tmp_path, eye=eye, **names)).world, Network(hidden=hidden, places=True)
    spec, level = world.spec_of("player"), Level(world, random_map(np.random.default_rng(1), 9, 9, 0.05))
    controller = design.build(spec)
    games = [Game(level, [each]) for each in (controller, replace(controller, act=plain(controller.act)))]
    for game in games:
        game.begin(controller.params(random_genes(design, spec, 0.1)), 3)
        while not game.over:
            game.step()
    compiled, interpreted = games
    assert compiled.state.actions.tolist() == interpreted.state.actions.tolist()
    assert all(0 < abs(compiled.state.actions[0][name]) <= 1 for name in ("forward", *spec.own_actions))
    assert compiled.mind(0)[1].labels[-1] == (f"way {MAX_SENSES // 2 - 1}" if names is MOST else "nearest coin")
