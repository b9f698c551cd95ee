import re

import pytest
import tomli_w

from gridvision import GridvisionError
from scenarios import load_scenario, presets

CLEAN = 'extends = "arena"\ndescription = "café"\nroles.avatar.controller = "action-rules"\nevolution.population = 50\n'


@pytest.fixture
def load(tmp_path):
    def write_and_load(text, encoding="utf-8", newline="\n"):
        (tmp_path / "mine.toml").write_text(text, encoding=encoding, newline=newline)
        return load_scenario(tmp_path / "mine.toml")

    return write_and_load


@pytest.mark.parametrize("name", presets())
def test_a_preset_written_out_in_full_is_the_same_scenario(name, load, tmp_path):
    preset = load_scenario(name)
    for file, source in preset.files.items():
        (tmp_path / file).parent.mkdir(exist_ok=True)
        (tmp_path / file).write_text(source.text, encoding="utf-8")
    assert load(tomli_w.dumps(preset.table())).table() == preset.table()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("arena", {"algorithm": "tournament", "population": 50, "trials": 3, "caution": 0.5, "crossover": "two-point"}),
        ("room", {"algorithm": "queue", "population": 128, "generations": 500, "shaping": True, "bursts": True}),
        ("room-elman", {"selection": "roulette", "crossover": "uniform", "shaping_bar": 400, "bursts": False}),
        ("xpilot", {"algorithm": "queue", "population": 256, "warm_up": 4}),
    ],
)
def test_presets_evolve_as_their_papers_do(name, expected):
    assert load_scenario(name).table()["evolution"].items() >= expected.items()


@pytest.mark.parametrize(
    ("text", "saving"),
    [
        (CLEAN, {"encoding": "utf-8-sig", "newline": "\r\n"}),
        (CLEAN, {"encoding": "utf-16"}),
        (CLEAN, {"encoding": "latin-1"}),
        (CLEAN + "\n\n  \n", {}),
        (CLEAN.rstrip(), {}),
        (CLEAN.replace("action-rules", "Action_Rules").replace("50", "50.0").replace("arena", "Arena"), {}),
    ],
    ids=["Notepad", "UTF-16", "Latin-1", "blank lines", "no last newline", "spelling"],
)
def test_a_harmless_difference_gives_the_same_scenario(load, text, saving):
    assert repr(load(text, **saving).table()) == repr(load(CLEAN).table())


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("evolution.mutaton_rate = 0.2", "is not a setting here. Did you mean mutation_rate?"),
        ("evolution.mutation_rate = 10", "must be a number from 0 to 1, or auto, but is 10."),
        ("evolution.ticks = 200", "is not a setting here. Did you mean world.ticks?"),
        ("world.population = 20", "is not a setting here. Did you mean evolution.population?"),
        ("population = 20", "is not a setting here. Did you mean evolution.population?"),
        ("world.seed = 1", "is not a setting here. Did you mean seed, above the first table?"),
        ("evolution.warm_up = 2", "is a setting of the queue algorithm only."),
        ("world.enemy_speed = 1", "is a setting of the room world only."),
        ("roles.avatar.instructions = 9", "is a setting of the cyclic controller only."),
        ("roles.avatar.rules = 0", "must be a whole number from 1 to 62, but is 0."),
        ("roles.avatar.controller = 'cylic'", "'cylic' is not known. Did you mean cyclic?"),
        ("roles.avatar.controller = 'mine.py'", "'mine.py' is not known. Name a part of it, as file.py:attribute."),
        ("roles.avatar.genes = [1, 2]", "there are 2 genes, but the controller takes 180 integers"),
        ("roles.animal = { controller = 'idle' }", "is not a role in this world. Did you mean animals?"),
        ("evolution.population = 0", "must be a whole number from 2 to 100,000, but is 0."),
        ("evolution.population = 1", "must be a whole number from 2 to 100,000, but is 1."),
        ("evolution.algorithm = 'queu'", "'queu' is not known. Did you mean queue?"),
        ("evolution.shaping = true", "the arena world has no difficulty to raise."),
        ("evolution.crossover = 'deap.tools:cxOnePint'", "DEAP has no crossover 'cxOnePint'. Did you mean cxOnePoint?"),
        ("evolution.mutation = 'deap.tools:mutFlipBit'", "deap.tools:mutFlipBit: missing a required argument: 'indpb'"),
        ("world.map = 'lost.map'", "there is no file"),
        ("world = 3", "must be a table, but is 3."),
        ("seed = -1", "must be a whole number from 0 to"),
    ],
)
def test_a_bad_setting_is_refused_with_the_file_the_key_and_the_cure(load, line, message):
    with pytest.raises(GridvisionError, match=re.escape(f"mine.toml: {line.split()[0]}: {message}")):
        load(f'extends = "arena"\n{line}')


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "world.kind: is missing. Begin the file with a preset"),
        ("extends = 'mine.toml'", "extends itself"),
        ("extends = 'arema'", "extends: .* is neither a file nor a preset. Did you mean arena?"),
        ("extends = 'arena'\nformat = 2", "is in format 2"),
        ("extends = 'xpilot-generational'\nevolution.elites = 256", "evolution.elites: must be below the population"),
        (
            "extends = 'room'\nroles.shooter.instructions = 10_000\nevolution.population = 100_000",
            "evolution.population: would take .* GB, over the limit of 4 GB",
        ),
    ],
)
def test_a_file_that_cannot_work_is_refused(load, text, message):
    with pytest.raises(GridvisionError, match=f"mine.toml: {message}"):
        load(text)


def test_a_map_too_small_for_the_game_is_refused_on_loading(load, tmp_path):
    (tmp_path / "cell.map").write_text("####\n#..#\n#..#\n####\n", encoding="utf-8")
    with pytest.raises(GridvisionError, match=r"cell\.map: 7 bodies need a cell each, but only 4"):
        load("extends = 'arena'\nworld.map = 'cell.map'")
