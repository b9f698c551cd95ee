"""Whatever is in a file, reading it gives a value or our own error."""

import json
import math
import shutil
from contextlib import suppress
from copy import deepcopy
from datetime import date, time
from functools import reduce
from operator import getitem
from random import Random

import pytest
import tomli_w

import scenarios
from gridvision import GridvisionError
from scenarios.behaviour.course import STANDARD, load_course
from scenarios.config.documents import parse_table, read_table
from scenarios.studies.file import load_study
from tests.tiny_runs import tiny_run

TRIES = 120  # of each kind, for each file
ODD_NUMBERS = [0, -1, 1, 2, 0.5, 2**31, 2**63, -(10**30), 10**400, 1e308, 1e-320, math.nan, math.inf, True]
ODD_TEXTS = ["", " ", "7", "²", "\ud800", "\0", "é\n", "..", "a" * 5000, "x.py:y", "arena", "queue", "elman"]
ODD_OTHERS = [None, date(2024, 1, 2), time(3, 4), [], [[]], [None], [1, "a"], [[0, 1, 2]], [{}], {}, {"1": {"2": 3}}]
ODD_KEYS = ["", "0", "²", "9" * 5000, "a.b", "\udfff", "self", "name", "genes", "rule", "agent", "extends", "fitness"]
ODD_BYTES = [b"", b"\0", b"\xff\xfe", b"\xe9", b"\r", b"\n", b"\t", b'"', b"[", b"{", b"=", b".", b"-", b"9" * 30]


def places(value, path=()):
    """The path to each value in a table. Two items stand for a whole list."""
    inside = value.items() if isinstance(value, dict) else enumerate(value[:2]) if isinstance(value, list) else ()
    for key, item in inside:
        yield (*path, key)
        yield from places(item, (*path, key))


def with_an_odd_value(table, rng):
    table = deepcopy(table)
    *path, key = rng.choice(list(places(table)))
    holder, odd = reduce(getitem, path, table), rng.choice(rng.choice([ODD_NUMBERS, ODD_TEXTS, ODD_OTHERS]))
    if rng.random() < 0.1:
        del holder[key]
    else:
        holder[rng.choice(ODD_KEYS) if isinstance(holder, dict) and rng.random() < 0.2 else key] = odd
    try:
        return json.dumps(table).encode()
    except TypeError:  # only TOML has dates
        return tomli_w.dumps(table).encode("utf-8", "replace")


def with_odd_bytes(data, rng):
    start = rng.randrange(len(data))
    odd = rng.choice(ODD_BYTES) if rng.random() < 0.8 else rng.randbytes(rng.randrange(40))
    return data[:start] + odd + data[start + rng.choice([0, 1, 8, len(data)]) :]


def read_every_mutant(path, read, tries=TRIES):
    data, rng = path.read_bytes(), Random(path.name)
    table = read_table(path) if path.suffix in (".toml", ".json") else None
    read()
    for number in range(tries):
        path.write_bytes(with_an_odd_value(table, rng) if table and number % 4 else with_odd_bytes(data, rng))
        with suppress(GridvisionError):
            read()


def can_be_saved(scenario):
    table = scenario.table()
    assert parse_table(tomli_w.dumps(table), "saved") == json.loads(json.dumps(table, allow_nan=False))


@pytest.mark.parametrize("preset", ["arena-league", "room-elman", "xpilot-chain"])
def test_a_scenario_is_refused_or_can_be_saved(preset, tmp_path):
    operator = {"evolution.mutation": {"name": "deap.tools:mutShuffleIndexes", "indpb": 0.1}}
    table, path = scenarios.load_scenario(preset, operator).table(), tmp_path / f"{preset}.toml"
    table["world"]["map"] = ["pillars"]
    path.write_text(tomli_w.dumps(table), encoding="utf-8")
    read_every_mutant(path, lambda: can_be_saved(scenarios.load_scenario(path)))


@pytest.mark.parametrize("suffix", [".json", ".toml"])
@pytest.mark.parametrize("controller", ["action-rules", "cyclic", "elman", "perceptron"])
def test_an_agent_is_refused_or_can_be_saved(controller, suffix, tmp_path):
    size = {"action-rules": {"rules": 1}, "cyclic": {"instructions": 3}, "elman": {"hidden": 1}}.get(controller, {})
    scenario = scenarios.load_scenario("room", {"roles.shooter": {"controller": controller, **size}})
    path, genes = tmp_path / f"{controller}{suffix}", [0] * scenario.controllers["shooter"].genome.size
    scenarios.Agent.of(scenario, "shooter", genes).save(path)
    read_every_mutant(path, lambda: can_be_saved(scenarios.load_agent(path).scenario), TRIES // 2)


def test_a_study_is_read_or_refused(tmp_path):
    conditions = {"one": {"world": {"ticks": 5}}, "other": {"scenario": "room", "evolution": {"bursts": True}}}
    table = {"scenario": "xpilot", "replicates": 2, "seed": 1, "settings": {"evolution.population": 4}}
    (path := tmp_path / "study.toml").write_text(tomli_w.dumps(table | {"conditions": conditions}), encoding="utf-8")
    read_every_mutant(path, lambda: [can_be_saved(each) for each in load_study(path).conditions.values()])


def test_a_course_is_read_or_refused(tmp_path):
    path = shutil.copyfile(STANDARD, tmp_path / "course.toml")
    read_every_mutant(path, lambda: load_course(path))


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    first = tiny_run(tmp_path_factory.mktemp("first"), generations=0)
    return tiny_run(tmp_path_factory.mktemp("finished"), generations=1, start_from=first).path


@pytest.mark.parametrize(
    "name", ["run.json", "result.json", "ship.json", "scenario.toml", "maps/xpilot.txt", "history/00000000.npz"]
)
def test_a_run_is_read_or_refused(name, finished, tmp_path):
    def read():
        run = scenarios.Run(tmp_path)
        return scenarios.check(tmp_path), run.log(), run.champion(), run.champion(generation=0)

    shutil.copytree(finished, tmp_path, dirs_exist_ok=True)
    read_every_mutant(tmp_path / name, read, TRIES // 4)


def test_a_studys_folder_is_read_or_refused(finished, tmp_path):
    shutil.copytree(finished, tmp_path / "all" / "1")
    outline = {"format": 1, "name": "a", "description": "", "replicates": 2, "seed": 1, "conditions": ["all"]}
    (tmp_path / "study.json").write_text(json.dumps(outline), encoding="utf-8")
    read_every_mutant(tmp_path / "study.json", lambda: scenarios.check(tmp_path))


@pytest.mark.parametrize("name", ["checkpoint.npz", "founders.npz", "history/00000000.npz"])
@pytest.mark.parametrize("other", ["checkpoint.npz", "founders.npz", "history/00000000.npz", "log.csv"])
def test_a_run_with_one_file_in_the_place_of_another_is_resumed_or_refused(name, other, finished, tmp_path):
    shutil.copytree(finished, tmp_path, dirs_exist_ok=True)
    if name == "founders.npz":  # which is read only while there is no checkpoint
        for checkpoint in tmp_path.glob("checkpoint*"):
            checkpoint.unlink()
    shutil.copyfile(finished / other, tmp_path / name)
    with suppress(GridvisionError):
        assert scenarios.resume(tmp_path, workers=1).result == scenarios.Run(finished).result


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"name": "\\ud800"}', "'name' holds '.ud800', which is not a valid character"),
        ("name = 2024-01-02", "'name' is a date or a time.* quotes"),
        ("seed = 0x" + "f" * 4000, "'seed' is a number over the limit of 1,000 digits"),
        (
            'extends = "room"\nevolution.mutation = { name = "deap.tools:mutFlipBit", indpb = nan }',
            "evolution.mutation: indpb must be made of finite numbers",
        ),
    ],
    ids=["surrogate", "date", "long number", "nan"],
)
def test_a_value_that_could_not_be_saved_is_refused_by_name(text, message, tmp_path):
    (tmp_path / "odd.toml").write_text(text, encoding="utf-8")
    with pytest.raises(GridvisionError, match=f"odd.toml: {message}"):
        scenarios.load_scenario(tmp_path / "odd.toml")
