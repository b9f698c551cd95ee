import ctypes
import html
import json
import platform
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

import scenarios
from controllers import DESIGNS
from gridvision import Design, GridvisionError
from gridvision.worlds import Arena
from scenarios import Agent, export, load_scenario
from scenarios.play.lineups import matchup
from tests.exports import (
    AT_HAND,
    LANGUAGES,
    QUICK,
    ROLES,
    SELFTESTS,
    STRICT,
    assert_exact,
    assert_passes,
    built_and_run,
    csharp_built_and_run,
    imported,
    in_godot,
    needs,
    python_selftest,
    random_agent,
    run,
    save_roster,
)

PROGRAMMED = "hunter", "explorer"
EXPORTABLE = [name for name, design in DESIGNS.items() if design.export is not Design.export and name not in PROGRAMMED]
EXAMPLES = Path(__file__).parents[2] / "examples"

needs_gcc = needs("gcc")


def with_genes(agent, genes):
    return Agent.of(agent.scenario, agent.role, genes)


@pytest.fixture(scope="module")
def ship():
    return random_agent("xpilot", "perceptron")


def test_every_built_in_controller_with_genes_has_a_blueprint():
    assert set(EXPORTABLE) == {name for name, design in DESIGNS.items() if design().build(Arena().spec()).genome}


@pytest.mark.parametrize("world", ROLES)
@pytest.mark.parametrize("controller", EXPORTABLE)
def test_exported_code_acts_exactly_as_the_framework_does(tmp_path, world, controller):
    is_new_code = world == "arena" or (world, controller) in [("room", "elman"), ("xpilot", "steering")]
    assert_exact(random_agent(world, controller), tmp_path, 300, AT_HAND if is_new_code else QUICK)


@pytest.mark.parametrize(
    ("world", "controller", "settings", "options"),
    [
        ("room", "cyclic", {}, {"colour": True}),
        ("room", "elman", {}, {"hidden": 1, "retina": "uniform"}),
        ("arena", "action-rules", {"world.sight": 2}, {"rules": 30}),  # fewer rays than a mask has taps
        ("room", "action-rules", {"world.rays": 2}, {"rules": 1}),
    ],
)
def test_unusual_settings_are_exported_exactly(tmp_path, world, controller, settings, options):
    assert_exact(random_agent(world, controller, settings, **options), tmp_path, 200, QUICK)


def test_the_room_champion_is_exact_on_ten_thousand_steps(tmp_path):
    export("room/shooter", "python", tmp_path)
    assert_passes(python_selftest(tmp_path), 10_000)


@pytest.mark.parametrize("world", ["room", "arena"])
def test_a_program_without_jumps_asks_for_no_senses(tmp_path, world):
    agent = with_genes(random_agent(world, "cyclic", instructions=1), [-1, 0.5, 0.2, 0.3, 1])
    assert_exact(agent, tmp_path, 20, AT_HAND if world == "room" else QUICK)
    assert imported(tmp_path / "agent.py").Senses._fields == ()


@needs_gcc
def test_c_stays_exact_where_the_compiler_would_fuse_multiplies_and_adds(tmp_path):
    export(random_agent("arena", "elman"), "c", tmp_path, steps=100)
    native = ["-march=native"] if platform.machine() == "x86_64" else []
    assert_passes(built_and_run(tmp_path, flags=["-O3", "-ffp-contract=fast", *native]), 100)


@pytest.mark.skipif(not shutil.which("g++"), reason="there is no g++")
def test_agents_with_different_names_share_one_cpp_program(tmp_path):
    names = [controller.replace("-", "_") for controller in EXPORTABLE]
    for controller, name in zip(EXPORTABLE, names, strict=True):
        export(random_agent("room", controller), "c", tmp_path, name=name, steps=1)
    includes = "".join(f'#include "{name}.h"\n' for name in names)
    resets = "".join(f"{name}_state {name}; {name}_reset(&{name});" for name in names)
    (tmp_path / "game.cpp").write_text(f"{includes}int main() {{ {resets} }}\n", encoding="utf-8")
    assert built_and_run(tmp_path, "game.cpp", STRICT[1:], "g++").returncode == 0


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_selftest_notices_a_changed_agent(tmp_path, ship, language):
    source, *_ = export(ship, language, tmp_path, steps=20)
    source.write_text(re.sub(r"(?i)(full_?turn\b\W+15)(\.0)?", r"\1.00000000001", source.read_text("utf-8")), "utf-8")
    result = SELFTESTS[language](tmp_path)
    assert result.returncode == 1
    assert "FAILED at step 1" in result.stderr


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_selftest_passes_only_on_its_own_whole_vectors(tmp_path, ship, language):
    vectors = export(ship, language, tmp_path, steps=20)[3]
    whole, command = vectors.read_bytes(), SELFTESTS[language](tmp_path).args
    for data, words in (
        (whole[: len(whole) // 2], "is damaged"),
        (whole.replace(b"format 1", b"format 2"), "another export"),
        (whole.replace(b"\n", b"\r\n"), "ok: 20 steps"),
    ):
        vectors.write_bytes(data)
        result = run(tmp_path, *command)
        assert words in result.stdout + result.stderr
        assert (result.returncode == 0) == words.startswith("ok")


@pytest.mark.parametrize(("controller", "options"), [("elman", {}), ("cyclic", {"colour": True})])
def test_exported_python_acts_on_real_pixels_as_the_framework_does(tmp_path, controller, options):
    agent = random_agent("room", controller, **options)
    exported = imported(export(agent, "python", tmp_path, steps=1)[0])
    game, player = matchup(agent)[0].start(5), exported.Agent()
    for _ in range(40):
        game.step(advance=False)
        picture = exported.frame(game.picture(0, colour=bool(options)))
        assert player.act(exported.Senses(picture)) == game.state.actions[0].tolist()[:4]
        game.step(think=False)


@needs_gcc
@pytest.mark.parametrize("colour", [False, True])
def test_both_languages_take_the_mean_of_pixels_as_numpy_does(tmp_path, colour):
    agent = random_agent("room", "cyclic", colour=colour)
    exported = imported(export(agent, "python", tmp_path, steps=1)[0])
    export(agent, "c", tmp_path, steps=1)
    (tmp_path / "mean.c").write_text(
        '#include "agent.h"\n'
        "double mean(const char *pixels, const agent_block *block) { return agent_frame_mean(pixels, *block); }\n",
        encoding="utf-8",
    )
    assert run(tmp_path, "gcc", "-shared", "-fPIC", "mean.c", "-o", "mean.so").returncode == 0
    in_c = ctypes.CDLL(str(tmp_path / "mean.so")).mean
    in_c.restype = ctypes.c_double
    rgb = np.random.default_rng(0).integers(0, 256, (240, 320, 3))
    planes = np.dstack([rgb, (rgb @ (299, 587, 114) + 500) // 1000]).astype(np.uint8)
    pixels = planes[..., :3] if colour else planes[..., 3]
    for block in (each.block for each in exported.EVOLVED.program if each.op == exported.JUMP):
        part = planes[block.y : block.y + block.height, block.x : block.x + block.width, block.channel]
        wanted = int(part.sum()) / (255 * part.size)
        assert exported.frame(pixels)(block) == in_c(pixels.tobytes(), (ctypes.c_int * 5)(*block)) == wanted


def test_exported_python_refuses_senses_of_the_wrong_size(tmp_path, ship):
    exported = imported(export(ship, "python", tmp_path, steps=1)[0])
    with pytest.raises(ValueError, match="72 values"):
        exported.Agent().act(exported.Senses([0] * 8, [24.0] * 8, 0, 0, 0, False, 0, 0))
    exported = imported(export(random_agent("room", "elman"), "python", tmp_path, steps=1)[0])
    with pytest.raises(ValueError, match="240 x 320 x 1 bytes"):
        exported.frame(np.zeros((240, 320, 3), np.uint8))


@pytest.mark.parametrize(
    ("world", "controller", "senses"),
    [
        ("room", "elman", "picture"),
        ("arena", "cyclic", "kinds distances heading"),
        ("room", "perceptron", "kinds distances speed_ahead speed_right"),
        ("xpilot", "perceptron", "kinds distances heading speed_ahead speed_right has_goal goal_bearing goal_distance"),
    ],
)
def test_the_page_and_the_code_ask_only_for_the_senses_used(tmp_path, world, controller, senses):
    source, page, *_ = export(random_agent(world, controller), "python", tmp_path, steps=1)
    section = page.read_text("utf-8").partition("## The action")[0]
    assert re.findall(r"^\| `(\w+)`", section, re.MULTILINE) == list(imported(source).Senses._fields) == senses.split()


@pytest.mark.parametrize(("gene", "asks"), [(3, True), (-3, False)])
def test_only_rules_that_shoot_ask_about_the_weapon(tmp_path, gene, asks):
    agent = with_genes(random_agent("arena", "action-rules", rules=1), [0] * 43 + [gene, 0])
    assert ("weapon_ready" in imported(export(agent, "python", tmp_path, steps=1)[0]).Senses._fields) == asks


AWKWARD = '*/ /* """ \\ ??/\n#error <b>é</b> {{ 1 }} agent_x [a](b) `c` \\'


def test_a_scenarios_name_stays_text_in_python_and_on_the_page(tmp_path):
    source, page, *_ = export(random_agent("xpilot", "perceptron", {"name": AWKWARD}), "python", tmp_path, steps=1)
    assert f"the ship of {AWKWARD}" == imported(source).ORIGIN
    line = re.search(r"This agent is (.*)\.", page.read_text("utf-8"))[1]
    assert not set(line) & set("<>*`[]\\_")
    assert html.unescape(line) == f"the ship of {AWKWARD}".replace("\n", " ")


@needs_gcc
def test_a_scenarios_name_stays_text_in_c(tmp_path):
    export(random_agent("xpilot", "perceptron", {"name": AWKWARD}), "c", tmp_path, name="ship", steps=1)
    program = '#include <stdio.h>\n#include "ship.h"\nint main(void) { fputs(SHIP_ORIGIN, stdout); }\n'
    (tmp_path / "name.c").write_text(program, encoding="utf-8")
    assert built_and_run(tmp_path, "name.c").stdout == f"the ship of {AWKWARD}"


@needs("node")
def test_a_scenarios_name_stays_text_in_a_plain_script_which_has_all_that_the_module_has(tmp_path):
    export(random_agent("xpilot", "perceptron", {"name": AWKWARD}), "javascript", tmp_path, name="new", steps=1)
    program = """
        import * as module from "./new.mjs";
        await import("./new.js");
        const shown = (names) => Object.fromEntries(Object.entries(names).map(([name, each]) => [name, String(each)]));
        console.log(JSON.stringify([shown(module), shown(gridvision.new)]));
    """
    module, script = json.loads(run(tmp_path, "node", "--input-type=module", "-e", program).stdout)
    assert module == script
    assert module["ORIGIN"] == f"the ship of {AWKWARD}"
    declared = (tmp_path / "new.d.mts").read_text("utf-8")
    assert [name for name in module if not re.search(rf"^export .*\b{name}\b", declared, re.MULTILINE)] == []


@needs("mcs")
def test_a_scenarios_name_stays_text_in_csharp(tmp_path):
    export(random_agent("xpilot", "perceptron", {"name": AWKWARD}), "C#", tmp_path, name="new", steps=1)
    program = "class Game { static void Main() { foreach (int each in New.Origin) System.Console.WriteLine(each); } }"
    (tmp_path / "Game.cs").write_text(program, encoding="utf-8")
    codes = csharp_built_and_run(tmp_path, "Game.cs", "New.cs").stdout.split()
    assert "".join(chr(int(code)) for code in codes) == f"the ship of {AWKWARD}"


def test_the_hunter_is_exported_though_it_has_no_genes(tmp_path):
    assert_exact("hunter", tmp_path, 100, ["python"])


@pytest.mark.parametrize(("world", "controller"), [("arena", "action-rules"), ("room", "cyclic")])
def test_a_roster_is_exported_whole_with_one_kit(tmp_path, world, controller):
    roster = save_roster(tmp_path / "cast", *(random_agent(world, controller, seed=seed) for seed in range(3)))
    assert_exact(roster, tmp_path, 90)
    exported = imported(tmp_path / "agent.py")
    assert len({exported.Agent(each).brain for each in (exported.TIER_1, exported.TIER_2, exported.TIER_3)}) == 3


@needs("node")
@needs("godot3-server")
def test_a_game_that_names_no_tier_gets_the_middle_one(tmp_path):
    roster = save_roster(tmp_path / "cast", *(random_agent("xpilot", "perceptron", seed=seed) for seed in range(3)))
    export(roster, "js", tmp_path, steps=3)
    program = """
        import { Agent } from "./agent.mjs";
        console.log([0, 1, 2].findIndex((member) => new Agent(member).brain === new Agent().brain));
    """
    assert run(tmp_path, "node", "--input-type=module", "-e", program).stdout == "1\n"
    export(roster, "gdscript", tmp_path, steps=3)
    script = """extends SceneTree
func _init():
    var Kit = load("res://agent.gd")
    print(Kit.BRAINS.find(Kit.new()._brain) if Kit.new() else "no agent")
    quit()
"""
    (tmp_path / "game.gd").write_text(script, encoding="utf-8")
    assert in_godot(tmp_path, "game.gd").stdout == "1\n"


def test_a_roster_of_unlike_agents_is_refused(tmp_path):
    roster = save_roster(tmp_path / "cast", random_agent("arena", "elman"), random_agent("arena", "cyclic"))
    with pytest.raises(GridvisionError, match=r"tier-2\.json: has another controller"):
        export(roster, "js", tmp_path / "out")


def test_the_names_that_games_were_written_against_are_kept(tmp_path):
    for world, controller, in_both, in_python, in_c in (
        ("arena", "cyclic", "EMPTY FOE SIGHT FAR RAYS bearing", "ANGLES", "angles"),
        ("room", "elman", "RED GREY WIDTH HEIGHT", "Block BYTES_PER_PIXEL frame", "block frame_mean"),
    ):
        paths = [export(random_agent(world, controller), to, tmp_path, steps=1) for to in ("python", "c")]
        assert [[path.name for path in each] for each in paths] == [
            ["agent.py", "SENSES.md", "selftest.py", "vectors.txt"],
            ["agent.h", "SENSES.md", "selftest.c", "vectors.txt"],
        ]
        assert set(vars(imported(paths[0][0]))) >= set(f"ORIGIN Agent Senses Action {in_both} {in_python}".split())
        names = re.findall(r"\b(?:agent|AGENT)_(\w+)", paths[1][0].read_text("utf-8"))
        assert set(names) >= set(f"ORIGIN state senses action reset act {in_both} {in_c}".split())


def test_a_scripted_player_is_refused_with_the_reason(tmp_path):
    agent = Agent(load_scenario("room", {"roles.shooter.controller": "scripted"}), "shooter")
    with pytest.raises(GridvisionError, match=r"is scripted, so nothing in it has evolved.*action-rules"):
        export(agent, "c", tmp_path / "out")
    assert not (tmp_path / "out").exists()


OWN_DESIGN = """
import gridvision

def act(params, memory, view, action):
    memory[0] += params[0]
    action.turn = gridvision.tanh(memory[0]) * gridvision.retina(view)[1][3]

class Mine(gridvision.Design):
    def build(self, spec):
        return gridvision.Controller(act, gridvision.Genome("reals", 1), memory=1)

    def export(self, spec, params):
        return {
            "python": "memory[0] += params[0]; action.turn = tanh(memory[0]) * senses.distances[3]",
            "c": "memory[0] += params[0]; action->turn = agent_tanh(memory[0]) * senses->distances[3];",
            "js": "memory[0] += params[0]; action.turn = tanh(memory[0]) * senses.distances[3];",
            "csharp": "memory[0] += @params[0]; action.Turn = Tanh(memory[0]) * senses.Distances[3];",
            "gdscript": "memory[0] += params[0]; action.turn = tanh_(memory[0]) * senses.distances[3]",
        }
"""


def test_a_users_design_is_exported_with_the_code_that_it_gives(tmp_path):
    (tmp_path / "mine.py").write_text(OWN_DESIGN, encoding="utf-8")
    scenario = load_scenario("xpilot", {"roles.ship.controller": f"{tmp_path / 'mine.py'}:Mine"})
    assert_exact(Agent.of(scenario, "ship", [0.125]), tmp_path, 20)


def test_a_users_controller_is_refused_with_the_reason(tmp_path):
    code = "from gridvision import Controller, Genome\nmine = Controller(lambda *_: None, Genome('reals', 1))\n"
    (tmp_path / "mine.py").write_text(code, encoding="utf-8")
    scenario = load_scenario("room", {"roles.shooter.controller": f"{tmp_path / 'mine.py'}:mine"})
    with pytest.raises(GridvisionError, match="is your own Python code"):
        export(Agent.of(scenario, "shooter", [0.0]), "python", tmp_path / "out")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"to": "pyton"}, "Did you mean python"),
        ({"name": "../up"}, "lowercase letters"),
        ({"name": "2fast", "to": "js"}, "a letter first"),
        ({"name": "*/", "to": "csharp"}, "lowercase letters"),
        ({"name": "class", "to": "js"}, "is taken"),
        ({"name": "level", "to": "csharp"}, "is taken by C#"),
        ({"name": "self_test", "to": "csharp"}, "is taken by C#"),
        ({"name": "math"}, "is taken"),
        ({"name": "selftest"}, "is taken"),
        ({"steps": 0}, "from 1 to"),
    ],
)
def test_a_bad_request_is_refused_and_writes_nothing(tmp_path, ship, change, words):
    with pytest.raises(GridvisionError, match=words):
        export(ship, **{"to": "c", "out": tmp_path} | change)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["agent.py", "SENSES.md", "selftest.py", "vectors.txt"])
def test_a_users_file_is_never_overwritten(tmp_path, ship, name):
    (tmp_path / name).write_bytes(b"mine \xff")
    with pytest.raises(GridvisionError, match=f"{name}: is in the way"):
        export(ship, "python", tmp_path)
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [(name, b"mine \xff")]


def test_out_must_not_be_a_file(tmp_path, ship):
    (tmp_path / "out").touch()
    with pytest.raises(GridvisionError, match="is a file"):
        export(ship, "c", tmp_path / "out")


def test_an_earlier_export_is_replaced_unless_it_has_been_edited(tmp_path, ship):
    source, *_ = export(ship, "C", tmp_path, steps=1)
    first = source.read_bytes()
    source.write_bytes(first.replace(b"\n", b"\r\n"))  # as version control may leave it
    export(random_agent("xpilot", "perceptron", seed=1), "c", tmp_path, steps=1)
    assert source.read_bytes() != first
    export(ship, "c", tmp_path, steps=1)
    assert source.read_bytes() == first
    source.write_bytes(first + b"/* my note */\n")
    with pytest.raises(GridvisionError, match="may be your own file or have your edits"):
        export(ship, "c", tmp_path, steps=1)


@needs_gcc
def test_the_pond_game_ends_alike_in_python_and_in_c(tmp_path):
    for language in ("python", "c"):
        scenarios.export("xpilot/ship", language, tmp_path, name="ship", steps=1)
    in_python = imported(EXAMPLES / "exported_ship.py").fly(imported(tmp_path / "ship.py"))
    assert built_and_run(tmp_path, EXAMPLES / "exported_ship.c").stdout == in_python + "\n"
