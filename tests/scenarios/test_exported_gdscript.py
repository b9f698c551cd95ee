"""What is particular to GDScript. The other tests of exports run it beside the other languages."""

import json
import struct

import numpy as np
import pytest

from controllers.export.languages.gdscript import GDScript
from controllers.export.translation.reading import Program
from scenarios import export
from tests.exports import in_godot, needs, random_agent

SCRIPT = """\
extends "res://selftest.gd"

func bits(number):
    var buffer = StreamPeerBuffer.new()
    buffer.put_double(number)
    return buffer.data_array.hex_encode()

func check(_folder):
    var agent = load("res://agent.gd")
    var results = []
{lines}
    return "ok" + to_json(results)
"""


def evaluated(folder, expressions):
    lines = "\n".join(f"    results.append({each})" for each in expressions)
    (folder / "trial.gd").write_text(SCRIPT.format(lines=lines), encoding="utf-8")
    done = in_godot(folder, "trial.gd")
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout.removeprefix("ok"))


@needs("godot3-server")
def test_godot_reads_every_number_to_the_bit_in_the_source_and_in_the_vectors(tmp_path):
    export(random_agent("xpilot", "perceptron"), "gdscript", tmp_path, steps=1)
    rng = np.random.default_rng(0)
    wide = (rng.normal(size=300) * 10.0 ** rng.integers(-100, 40, 300)).tolist()
    short = [float(f"{number:.{digits}e}") for digits in range(16) for number in rng.normal(size=10) * 1e-3]
    numbers = [*wide, *short, *rng.normal(size=300).tolist(), 1e30, 1e-9, 1e22, 536870913.0]
    wanted, language = [struct.pack("<d", each).hex() for each in numbers], GDScript(Program({}), "agent")
    assert evaluated(tmp_path, [f"bits({language.scalar(each)})" for each in numbers]) == wanted
    assert evaluated(tmp_path, [f'bits(parse("{each:.17g}"))' for each in numbers]) == wanted


@needs("godot3-server")
def test_a_scenarios_name_stays_text(tmp_path):
    name = '""" \\ \n#é {{ 1 }} %s \\'
    export(random_agent("xpilot", "perceptron", {"name": name}), "gdscript", tmp_path, steps=1)
    assert evaluated(tmp_path, ["agent.ORIGIN"]) == [f"the ship of {name}"]


@needs("godot3-server")
def test_the_mean_of_a_frame_is_that_of_its_pixels(tmp_path):
    export(random_agent("room", "cyclic", colour=True), "gdscript", tmp_path, steps=1)
    pixels = np.arange(240 * 320 * 3).reshape(240, 320, 3)[5:7, 3:6]
    block = '{{"channel": {}, "x": 3, "y": 5, "width": 3, "height": 2}}'
    means = evaluated(tmp_path, [f"agent.frame(range({240 * 320 * 3})).mean({block.format(each)})" for each in (1, 3)])
    grey = (pixels @ (299, 587, 114) + 500) // 1000
    assert means == pytest.approx([pixels[..., 1].mean() / 255, grey.mean() / 255])


@needs("godot3-server")
def test_wrong_units_are_reported_once(tmp_path):
    export(random_agent("xpilot", "perceptron"), "gdscript", tmp_path, steps=1)
    lines = ["var level = agent.KitLevel.new()", *["agent.new().drive(level, agent.spawn(0, 0, 0), 8, 8, 0.02)"] * 3]
    (tmp_path / "trial.gd").write_text(SCRIPT.format(lines="\n".join(f"    {line}" for line in lines)), "utf-8")
    said = in_godot(tmp_path, "trial.gd").stderr
    assert (said.count("ERROR"), said.count("Set the level's tile size")) == (1, 1)


@pytest.mark.parametrize("agent", ["dungeon/guards", "room/shooter"])
def test_it_is_the_gdscript_of_godot_4_too(tmp_path, agent):
    parser = pytest.importorskip("gdtoolkit.parser").parser
    source, _, test, _ = export(agent, "gdscript", tmp_path, steps=1)
    for path in (source, test):
        assert list(parser.parse(path.read_text("utf-8")).find_data("func_def"))
