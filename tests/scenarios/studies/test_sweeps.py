import pytest

import scenarios
from gridvision import GridvisionError
from scenarios.studies.file import load_study
from tests.tiny_runs import TINY, contents


def written(folder, sweep):
    (folder / "sweep.toml").write_text(f'scenario = "xpilot"\nreplicates = 1\nseed = 1\n{sweep}', encoding="utf-8")
    return folder / "sweep.toml"


def test_lists_are_crossed_with_each_other_and_with_named_conditions(tmp_path):
    text = (
        "[conditions.a]\n[conditions.b]\nworld.ticks = 9\n[sweep]\nevolution = {population = [4, 6], bursts = [true]}"
    )
    study = load_study(written(tmp_path, text))
    name = "b, evolution.bursts=true, evolution.population=6"
    assert len(study.conditions) == 4
    assert study.factors[name] == {"group": "b", "evolution.population": 6, "evolution.bursts": True}
    assert (study.conditions[name].world.ticks, study.conditions[name].evolution.population) == (9, 6)


def test_adding_a_value_runs_only_the_new_cells(tmp_path):
    def run(rates):
        file = written(tmp_path, f"[sweep]\nevolution.mutation_rate = {rates}")
        return scenarios.study(file, tmp_path / "out", settings=TINY | {"evolution.generations": 1}, workers=1)

    old = run([0.5]).replicates()[0].path
    before = {path: path.stat().st_mtime_ns for path in contents(old)}
    scores = run([0.1, 0.5]).scores()
    assert {path: path.stat().st_mtime_ns for path in contents(old)} == before
    assert scores["evolution.mutation_rate"].tolist() == [0.1, 0.5]
    assert scores["fitness"][1] == scenarios.Run(old).result["scores"]["ship"]["fitness"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("world.ticks = 4", "sweep.world.ticks: must be a list"),
        ("world.ticks = []", "must be a list"),
        ("world.ticks = [4, 4.0]", "twice"),
        ("world.tiks = [4]", "Did you mean"),
        ("world.ticks = [4, -1]", "world.ticks=-1"),
        ("world.ticks = [4]\n[conditions.a]\nworld.ticks = 5", "also set by condition"),
        ("\n".join(f"world.{key} = {list(range(1, 21))}" for key in "abc"), r"8,000 conditions \(20 × 20 × 20\)"),
    ],
)
def test_a_bad_sweep_is_refused(text, message, tmp_path):
    with pytest.raises(GridvisionError, match=message):
        load_study(written(tmp_path, f"[sweep]\n{text}"))


def test_a_full_path_is_in_no_name_unless_the_study_has_been_run_under_it(tmp_path):
    maps = [tmp_path / folder / "level.txt" for folder in "ab"]
    for path in maps:
        path.parent.mkdir()
        path.write_text("...\n...\n...", encoding="utf-8")
    file = written(tmp_path, f"[sweep]\n'world.map' = ['{maps[0]}', '{maps[1]}']")
    first, second = load_study(file).conditions
    assert first != second and first.startswith("world.map=level.txt (")
    assert list(load_study(file, known=[f"world.map={maps[0]}"]).conditions) == [f"world.map={maps[0]}", second]
