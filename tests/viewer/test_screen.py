"""Frames, by their pixels."""

import numpy as np
import pygame
import pytest

import scenarios
from gridvision.mind import Arcs, Bars, Blocks, Steps, Strip
from scenarios.play.lineups import lineup
from viewer import theme
from viewer.drawing.frame import FrameRenderer
from viewer.drawing.layout import Layout
from viewer.drawing.screen import Screen
from viewer.drawing.sprites import body_sprite
from viewer.replay import Replay
from viewer.windows.watch_window import KEYS

SCRIPTED = {"roles.animals.controller": "scripted", "roles.avatar.controller": "scripted"}


def draw(replay, screen, size=(1280, 720), keys=()):
    surface = pygame.Surface(size, 0, 32)
    FrameRenderer([screen], keys).draw(surface, [replay])
    return surface


def count(surface, colour, area=None):
    pixels = pygame.surfarray.array2d(surface.subsurface(area or surface.get_rect()))
    return int((pixels == surface.map_rgb(colour)).sum())


def near(screen, place, reach=8):
    x, y = screen.top_down.camera.to_screen(np.array(place))
    return pygame.Rect(x - reach, y - reach, 2 * reach, 2 * reach)


def at(scenario, tick, seed=0):
    replay = Replay(scenario, seed)
    replay.seek(tick)
    return replay


def with_random_genes(preset, controller):
    role = next(iter(scenarios.load_scenario(preset).roles))
    scenario = scenarios.load_scenario(preset, {f"roles.{role}.controller": controller})
    genome, rng = scenario.controllers[role].genome, np.random.default_rng(1)
    genes = rng.uniform(genome.low, genome.high, genome.size)
    return lineup(scenarios.Agent.of(scenario, role, genes if genome.kind == "reals" else genes.round()))


@pytest.mark.parametrize("preset", ["arena", "room", "xpilot"])
def test_every_wall_and_body_is_drawn_where_it_is(preset):
    replay, screen = at(lineup(preset), 0), Screen(None)
    surface, walls = draw(replay, screen), replay.level.map.walls
    middles = screen.top_down.camera.to_screen(np.argwhere(walls)[:, ::-1] + 0.5).astype(int).tolist()
    assert np.mean([surface.get_at(middle)[:3] == theme.WALL for middle in middles]) > 0.9  # bodies overlap a few
    assert count(surface, theme.WALL, screen.layout.top_down) == pytest.approx(
        walls.sum() * screen.top_down.camera.zoom**2, 0.1
    )
    for side, place in zip(replay.roles, replay.now.places, strict=True):
        assert count(surface, theme.ROLES[side], near(screen, place)) > 10


def test_sides_differ_in_shape_as_well_as_colour():
    dart, drop = (pygame.surfarray.array_alpha(body_sprite(side, 10)) > 127 for side in (0, 1))
    assert (dart != drop).sum() > 0.3 * dart.sum()


def test_trail_fades_with_age():
    drifting = {"world.n_animals": 1, "roles.animals.controller": "idle", "roles.avatar.controller": "drifter"}
    replay, screen = at(lineup("arena", drifting), 30), Screen(None)
    surface = draw(replay, screen)
    spots = [near(screen, replay.past(age)[0].places[1], 2) for age in (6, 15, 24)]
    reds = [pygame.surfarray.array_red(surface.subsurface(spot)).max() for spot in spots]
    assert reds[0] > reds[1] > reds[2] > theme.GROUND[0] + 20


def test_body_that_starts_a_new_life_leaves_no_trail_across_the_map():
    replay, screen = at(lineup("xpilot", {"world.ticks": 5, "roles.ship.controller": "idle"}), 7), Screen(None)
    surface = draw(replay, screen)
    between = 0.25 * replay.opening.places[1] + 0.75 * replay.now.places[1]
    assert pygame.surfarray.array_red(surface.subsurface(near(screen, between))).max() <= theme.WALL[0]
    assert np.ptp([replay.opening.places[1, 1], replay.now.places[1, 1]]) > 20


def test_missiles_and_lost_health_show():
    replay, screen = at(lineup("arena", SCRIPTED), 0), Screen(None)
    full = count(draw(replay, screen), theme.ROLES[0], screen.layout.header)
    while not (replay.facts["avatar_hits"] >= 2 and (replay.now.missiles["role"] == 1).any()):
        assert not replay.now.over
        replay.seek(replay.now.tick + 1)
    surface = draw(replay, screen)
    assert count(surface, theme.ROLES[0], screen.layout.header) < full
    assert count(surface, theme.missile_colour(1), screen.layout.top_down) > 0


def test_a_fraction_of_one_point_of_health_shows_in_the_bar_and_the_gauge():
    replay, shown = at(lineup("arena", SCRIPTED), 0), []
    avatar = replay.world.bodies_of("avatar")[0]
    replay.opening.bodies["health"][avatar] = 1
    replay.seek(1)
    for health in (0.25, 0.75):
        replay.now.bodies["health"][avatar], screen = health, Screen(None)
        surface = draw(replay, screen)
        shown.append([count(surface, theme.ROLES[1], area) for area in (screen.layout.header, screen.layout.top_down)])
    assert np.greater(shown[1], shown[0]).all()


def test_first_person_view_is_the_bodys_picture_beside_a_plan():
    replay, screen = at(lineup("room"), 0), Screen(0)
    surface, frame = draw(replay, screen), screen.layout.picture
    shown = pygame.surfarray.array3d(pygame.transform.scale(surface.subsurface(frame), (320, 240))).swapaxes(0, 1)
    assert (shown == replay.picture(0)).all(axis=2).mean() > 0.99
    assert screen.layout.top_down.left > frame.right


@pytest.mark.parametrize("controller", ["action-rules", "cyclic", "elman", "perceptron"])
@pytest.mark.parametrize("preset", ["arena", "room", "xpilot"])
def test_every_controllers_mind_is_drawn_in_every_world(preset, controller):
    replay, screen = at(with_random_genes(preset, controller), 3), Screen(0)
    surface = draw(replay, screen)
    area = screen.layout.mind.union(screen.layout.tile or screen.layout.mind)
    assert sum(count(surface, colour, area) for colour in (theme.POSITIVE, theme.NEGATIVE, theme.ACCENT)) > 60


def test_bar_is_as_long_as_its_value():
    lengths = []
    for value in (0.25, 0.75):
        replay, screen = at(lineup("xpilot"), 0), Screen(0)
        replay.mind = lambda body, value=value: [Bars("Outputs", ["thrust"], np.array([value]))]
        lengths.append(count(draw(replay, screen), theme.POSITIVE, screen.layout.mind))
    assert lengths[1] == pytest.approx(3 * lengths[0], 0.02) and lengths[0] > 0


def test_block_is_filled_with_its_mean():
    replay, screen = at(lineup("room"), 0), Screen(0)
    replay.mind = lambda body: [Blocks("Read", [(0, 0, 160, 120, 0.8)])]
    assert count(draw(replay, screen), (204, 204, 204), screen.layout.tile) > 100 * 75


@pytest.mark.parametrize("preset", ["arena", "room"])
def test_odd_panels_of_a_users_controller_stay_in_their_cards(preset):
    replay, screen = at(lineup(preset), 0), Screen(0)
    plain = draw(replay, Screen(0))
    replay.mind = lambda body: [
        Strip("<b>\0" * 500, np.array([np.nan, np.inf, -1e300, 2])),
        Strip("", np.zeros(0), 3),
        Bars("many", [str(index) for index in range(5000)], np.arange(5000), 2),
        Bars("unlabelled", [], np.array([np.nan, 1])),
        Blocks("outside", [(-500, 900, 2000, 0, np.nan)]),
        Arcs("wide", [(720.0, 1000.0, np.nan)] * 40),
        Steps("long", [(index, "x" * 999) for index in range(300)], 0),
    ]
    surface = draw(replay, screen)
    for part in (screen.layout.top_down, screen.layout.header):
        assert pygame.image.tobytes(surface.subsurface(part), "RGB") == pygame.image.tobytes(
            plain.subsurface(part), "RGB"
        )


@pytest.mark.parametrize("preset", ["arena", "room"])
def test_window_may_be_dragged_to_any_size(preset):
    replay, screen = at(lineup(preset), 10), Screen(0)
    for size in [(1, 1), (30, 900), (900, 30), (640, 90), (120, 120), (287, 217), (600, 900), (1920, 1080)]:
        surface = draw(replay, screen, size, KEYS)
        assert min(size) < 200 or count(surface, theme.WALL) > 100


def test_largest_map_opens_close_to_the_followed_body_and_can_be_seen_whole(tmp_path):
    path = tmp_path / "large.txt"
    path.write_text("\n".join(["#" * 2048] * 1000 + ["." * 2048] * 1048), encoding="utf-8")
    replay, screen = at(lineup("arena", {"world.map": str(path)}), 4), Screen(6)
    surface = draw(replay, screen)
    assert count(surface, theme.ROLES[1], near(screen, replay.now.places[6])) > 10
    assert screen.top_down.camera.zoom > 10
    screen.top_down.camera.fit()
    surface, plan = draw(replay, screen), screen.layout.top_down
    assert surface.get_at((plan.centerx, plan.top + 100))[:3] == pytest.approx(theme.WALL, abs=3)
    assert surface.get_at((plan.centerx, plan.bottom - 100))[:3] == pytest.approx(theme.GROUND, abs=3)


def test_senses_only_hides_walls_and_distant_foes():
    replay, screen = Replay(lineup("arena"), 0, puppet="avatar"), Screen(6, mind=False, senses_only=True)
    surface = draw(replay, screen)
    assert count(surface, theme.ROLES[1], screen.layout.top_down) > 10
    assert (
        count(surface, theme.WALL, screen.layout.top_down)
        == count(surface, theme.ROLES[0], screen.layout.top_down)
        == 0
    )


@pytest.mark.parametrize(("rivals", "green"), [({}, True), ({"candidates": []}, False), ({"candidates": [1]}, True)])
def test_rules_none_of_which_can_act_are_grey(rivals, green):
    replay, screen, surface = Replay(lineup("xpilot"), 0), Screen(0), pygame.Surface((800, 450), 0, 32)
    replay.mind = lambda body: [Bars("Rule strength", ["1 off", "2 forward"], np.ones(2), **rivals)]
    FrameRenderer([screen]).draw(surface, [replay])
    assert (pygame.surfarray.array3d(surface) == theme.POSITIVE).all(axis=2).any() == green


@pytest.mark.parametrize(("roles", "rows"), [(2, 1), (4, 1), (5, 2), (8, 2)])
def test_many_roles_get_a_second_row_of_cards(roles, rows):
    layout = Layout.of(
        pygame.Rect(0, 0, 1256, 654), 1, picture=False, top_down=True, mind=True, words=True, roles=roles
    )
    assert layout.header.height // 56 == rows and not layout.header.colliderect(layout.top_down)
