"""The way in for a game that moves its own bodies."""

import ctypes
import math

import pytest

from scenarios import Agent, export, load_agent, load_scenario
from tests.exports import imported, needs, random_agent, run, save_roster, with_random_genes
from tests.worlds import named_world

TILE = 16
WIDTH, HEIGHT = 30, 20
WALLS = [x in (0, WIDTH - 1) or y in (0, HEIGHT - 1) for y in range(HEIGHT) for x in range(WIDTH)]


def kit_of(agent, folder):
    return imported(export(agent, "python", folder, steps=1)[0])


@pytest.fixture(scope="module")
def kit(tmp_path_factory):
    return kit_of("dungeon/guards", tmp_path_factory.mktemp("kit"))


def room_with(kit, *bodies, tile_size=TILE):
    """Each body is a column, a row and a team."""
    level = kit.Level(WIDTH, HEIGHT, WALLS, tile_size=tile_size)
    level.things += [kit.make_thing(level, kit.BODY, x * TILE, y * TILE, team) for x, y, team in bodies]
    return level


def always(kit, action, *member):
    """A mind that senses as usual, and then takes one action."""
    mind = kit.Agent(*member)
    mind.act = lambda senses: action
    return mind


def intents(mind, level, fps, seconds, told=1.0, moved=1.0):
    """Drive the first thing in a game that keeps it within the walls. It may scale the time told, and the way moved."""
    body = level.things[0]
    x, y = body.x * TILE, body.y * TILE
    for _ in range(round(fps * seconds)):
        intent = mind.drive(level, body, x, y, told / fps)
        x = min(max(x + moved * intent.vx / fps, 1.4 * TILE), (WIDTH - 1.4) * TILE)
        y = min(max(y + moved * intent.vy / fps, 1.4 * TILE), (HEIGHT - 1.4) * TILE)
        yield intent


@pytest.mark.parametrize("world", ["arena", "room", "xpilot"])
def test_with_a_frame_for_each_tick_a_driven_body_goes_where_the_kit_would_move_it(tmp_path, world):
    kit = kit_of(random_agent(world, "steering"), tmp_path)
    action, level, twin_level = kit.Action(0.8, 0.3, 4), room_with(kit, (12.5, 6.5, 0)), room_with(kit, (12.5, 6.5, 0))
    mind, twin, ticks = always(kit, action), twin_level.things[0], 0
    for intent in intents(mind, level, kit.TICKS_PER_SECOND, 14 / kit.TICKS_PER_SECOND):
        if intent.heading:
            assert (level.things[0].x, level.things[0].y) == pytest.approx((twin.x, twin.y))
            if ticks % kit.INTERVAL == 0:
                kit.steer(twin, action)
            assert not kit.move(twin_level, twin)
            ticks += 1
            assert intent.heading == twin.heading
    assert ticks >= 12 and twin.x > 12.6


@pytest.mark.parametrize("fps", [10, 24, 30, 60, 144, 500])
def test_speed_and_turning_are_the_same_at_any_frame_rate(kit, fps):
    *_, last = intents(always(kit, kit.Action(forward=1)), room_with(kit, (2.5, 9.5, 0)), fps, 2)
    assert (last.vx, last.vy) == pytest.approx((10 * TILE, 0), abs=0.1)
    *_, last = intents(always(kit, kit.Action(turn=5)), room_with(kit, (2.5, 9.5, 0)), fps, 2)
    assert last.heading == 100


def test_a_body_loses_its_speed_into_a_wall_and_keeps_that_along_it(kit):
    *_, last = intents(always(kit, kit.Action(0.6, 0.8)), room_with(kit, (2.5, 17.5, 0)), 60, 2)
    assert (last.vx, last.vy) == pytest.approx((6 * TILE, 0.8 * 0.1 * 20 * TILE), abs=0.1)


@pytest.mark.parametrize("fps", [30, 144])
def test_each_tier_keeps_its_reaction_reload_and_spread(tmp_path, fps):
    genes = load_agent("dungeon/guards").genes
    scenarios = [load_scenario("dungeon", {"world.roles.guards.handicap": handicap}) for handicap in (0.5, 0)]
    kit = kit_of(save_roster(tmp_path / "tiers", *(Agent.of(each, "guards", genes) for each in scenarios)), tmp_path)
    for member, scenario in enumerate(scenarios):
        motion, level = scenario.world.spec_of("guards").motion, room_with(kit, (5.5, 5.5, 0), (9.5, 5.5, 1))
        frames = enumerate(intents(always(kit, kit.Action(shoot=1), member), level, fps, 12))
        shots = {frame * 20 / fps: (each.shot_vx, each.shot_vy) for frame, each in frames if each.fire}
        first, *_, last = shots
        assert motion.reaction - 1 <= first <= motion.reaction + 3
        assert (last - first) / (len(shots) - 1) == pytest.approx(2 * math.ceil(motion.refractory / 2), abs=0.1)
        assert [vx for vx, _ in shots.values()] == pytest.approx([20 * TILE] * len(shots))
        strays = [abs(math.degrees(math.atan2(vy, vx))) for vx, vy in shots.values()]
        assert 0.5 * motion.spread < max(strays) <= motion.spread


def test_a_shot_starts_from_the_middle_of_the_bodys_tile_as_in_the_arena(kit):
    frames = intents(always(kit, kit.Action(shoot=1)), room_with(kit, (5.2, 6.9, 0), (9.5, 6.5, 1)), 60, 1)
    shot = next(intent for intent in frames if intent.fire)
    assert (shot.shot_x, shot.shot_y) == pytest.approx((5.5 * TILE, 6.5 * TILE))


def test_a_sleeper_stands_still_until_it_hears_a_shot(tmp_path):
    scenario = load_scenario("dungeon", {"world.roles.guards.asleep": True, "world.roles.guards.hearing": 30})
    kit = kit_of(with_random_genes(scenario, "guards"), tmp_path)
    mind, level = always(kit, kit.Action(forward=1)), room_with(kit, (2.5, 9.5, 0), (27.5, 9.5, 1))
    assert not any(intent.vx for intent in intents(mind, level, 60, 1))
    kit.sound_shot(level, level.things[1])
    assert any(intent.vx for intent in intents(mind, level, 60, 0.2))


def test_a_bite_is_reported_and_left_to_the_game(tmp_path):
    kit = kit_of(random_agent("arena", "steering", {"world.damage": 0, "world.touch_damage": 1}), tmp_path)
    level = room_with(kit, (5.5, 5.5, 0), (6.5, 5.5, 1))
    victims = [intent.victim for intent in intents(always(kit, kit.Action()), level, 60, 3)]
    assert [victim for victim in victims if victim != kit.NOBODY] == [1] * 5
    assert level.things[1].health == kit.HEALTH


def test_a_worlds_own_actions_are_passed_on(tmp_path):
    kit = kit_of(with_random_genes(load_scenario(named_world(tmp_path, actions=("drop",))), "player"), tmp_path)
    *_, last = intents(always(kit, kit.Action(drop=0.5)), room_with(kit, (5.5, 5.5, 0)), 60, 0.2)
    assert last.action.drop == 0.5


@pytest.mark.parametrize(
    ("tile_size", "mistake", "words"),
    [
        (0, {}, "Set the level's tile size"),
        (1, {}, "starts in a wall or outside the level"),
        (TILE, {"told": 1000}, "Divide milliseconds by 1000"),
        (TILE, {"told": math.nan}, "must be in seconds"),
        (TILE, {"moved": 60}, "far faster or slower"),  # the velocity is taken for that of a frame
        (TILE, {"moved": 1 / 60}, "far faster or slower"),  # the frame's time is applied twice
        (TILE, {"moved": 1 / TILE}, "far faster or slower"),
    ],
)
def test_units_that_cannot_be_right_get_one_error_and_stop_the_bodies(kit, tile_size, mistake, words):
    mind, level = kit.Agent(), room_with(kit, (12.5, 9.5, 0))
    level.tile_size = tile_size
    with pytest.raises(ValueError, match=words):
        list(intents(mind, level, 60, 4, **mistake))
    assert level.halted
    assert not any(each.vx or each.vy or each.fire for each in intents(mind, level, 60, 0.5, **mistake))


def test_pauses_long_frames_and_a_body_that_is_held_or_slowed_are_no_mistake(kit):
    mind, level = kit.Agent(), room_with(kit, (12.5, 9.5, 0))
    for game in ({"moved": 0}, {"told": 0, "moved": 0}, {"moved": 0.3}, {"told": 300}, {}):
        list(intents(mind, level, 60, 0.1 if game.get("told") else 3, **game))
    assert not level.halted


def structure(record, **types):
    """The layout in C of a record of the Python export."""
    plain = {float: ctypes.c_double, int: ctypes.c_int, bool: ctypes.c_bool}
    fields = []
    for name, kind in record.__annotations__.items():
        fields += types.get(name) or [(name, plain[kind])]
    return type(record.__name__, (ctypes.Structure,), {"_fields_": fields})


@needs("gcc")
def test_the_shared_library_drives_a_guard_as_the_python_does(kit, tmp_path):
    header, *_ = export("dungeon/guards", "c", tmp_path, name="guard", steps=1)
    command = next(line[2:].split() for line in header.read_text("utf-8").splitlines() if "-shared" in line)
    assert run(tmp_path, *command, "-O0", "-Wall", "-Wextra", "-Werror").stderr == ""
    library, thing = ctypes.CDLL(str(tmp_path / "libguard.so")), structure(kit.Thing)
    lists = {"walls": [("walls", ctypes.c_char_p)], "things": [("things", ctypes.POINTER(thing)), ("n", ctypes.c_int)]}
    things = (thing * 2)()
    its_level = ctypes.pointer(structure(kit.Level, **lists)(WIDTH, HEIGHT, bytes(WALLS), things, 2, 0, TILE))
    library.guard_make_thing.restype, library.guard_drive.restype = thing, structure(kit.Intent)
    level, mind, number = room_with(kit, (5.5, 5.5, 0), (12.5, 9.5, 1)), kit.Agent(), ctypes.c_double
    for index, each in enumerate(level.things):
        place = number(each.x * TILE), number(each.y * TILE)
        things[index] = library.guard_make_thing(its_level, kit.BODY, *place, each.team)
    state, shots = ctypes.create_string_buffer(library.guard_state_size()), 0
    library.guard_reset(state)
    for wanted in intents(mind, level, 60, 3):
        place = number(level.things[0].x * TILE), number(level.things[0].y * TILE)
        intent = library.guard_drive(state, its_level, things, *place, number(1 / 60))
        assert {name: getattr(intent, name) for name in vars(wanted)} == vars(wanted)
        shots += intent.fire
    assert shots > 0
    assert not hasattr(library, "guard_decide")
