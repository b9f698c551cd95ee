import json
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from gridvision import GridvisionError
from gridvision_cli.entry import app
from scenarios.play.lineups import lineup
from viewer import watch
from viewer.changes import Blindfold, MoveBody, PaintWalls, SetSetting, SwitchPart, switches_of
from viewer.drawing.scoreboard import in_words
from viewer.replay import Replay
from viewer.what_if import WhatIf
from viewer.windows.sliders import sliders_of

END, SEED = 10**9, 3
SHORT = {"world.ticks": 40}
# A setting that changes the play, and an open cell.
WORLDS = {"arena": ("force", 0.2, (5, 20)), "room": ("enemy_speed", 0.1, (9, 9)), "xpilot": ("rays", 16, (3, 3))}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def what_if(preset, tick=6):
    game = WhatIf(Replay(lineup(preset, SHORT), SEED))
    game.replay.seek(tick)
    return game


def changed_in_every_way(preset):
    game, (key, value, (x, y)) = what_if(preset), WORLDS[preset]
    role = game.replay.world.roles[0]
    part = next(iter(switches_of(game.replay.original, role)))
    changes = SwitchPart(role=role, part=part), MoveBody(role=role, cell=(x, y)), PaintWalls(cells=((x - 2, y),))
    for change in (*changes, SetSetting(key=key, value=value), Blindfold(role=role)):
        game.make(change)
        game.replay.seek(game.replay.now.tick + 2)
    return game


def state_at(replay, tick):
    replay.seek(tick)
    return replay.now.heap.tobytes(), replay.now.memory.tobytes()


@pytest.mark.parametrize("preset", WORLDS)
def test_the_past_stays_and_undoing_gives_the_original_to_the_bit(preset):
    game, original = changed_in_every_way(preset), what_if(preset).replay
    assert state_at(game.replay, 5) == state_at(original, 5)
    assert (changed := state_at(game.replay, END)) != state_at(original, END)
    game.reset()
    assert state_at(game.replay, END) == state_at(original, END)
    game.undo()
    assert state_at(game.replay, END) == changed
    while game.can_undo:
        game.undo()
    assert state_at(game.replay, END) == state_at(original, END)


@pytest.mark.parametrize("preset", WORLDS)
def test_a_game_that_is_handed_to_the_same_scenario_goes_on_as_it_would_have(preset):
    game, original = what_if(preset, 15), what_if(preset).replay
    game.make(SetSetting(key="ticks", value=SHORT["world.ticks"]))
    assert game.replay.scenario is not game.replay.original
    assert state_at(game.replay, END) == state_at(original, END)


@pytest.mark.parametrize("preset", WORLDS)
def test_saved_changes_play_again_from_the_command_line(preset):
    game = changed_in_every_way(preset)
    folder, role = game.save().folder, game.replay.world.roles[0]
    game.replay.seek(END)
    words = f"watch {folder}/original/scenario.toml --changes {folder}/changes.json --out end.png --tick {END}"
    printed = CliRunner().invoke(app, [*words.split(), "--size", "160x120"], catch_exceptions=False).stdout
    assert f"of seed {SEED}" in printed and in_words(game.replay.results(role), separator=", ") in printed


def test_saved_scenario_agent_and_map_give_the_game_with_its_changes_from_the_start():
    game = changed_in_every_way("arena")
    game.undo()  # a blindfold is no part of a scenario
    game.from_the_start()
    saved = game.save()
    game.replay.seek(END)
    scenario, drawn, agent = (saved.folder / name for name in saved.changed)
    for what, rival in ((scenario, None), (agent, "arena/avatar")):
        assert watch(what, "end.png", against=rival, seed=SEED, tick=END, size=(160, 120)).facts == game.replay.facts
    assert drawn.read_text(encoding="utf-8").splitlines()[20][3] == "#"


def test_nothing_is_saved_within_a_run_or_over_an_earlier_folder(run, monkeypatch):
    before = sorted(run.path.rglob("*"))
    monkeypatch.chdir(run.path / "history")
    game = WhatIf(Replay(lineup(run), 0))
    assert [game.save().folder for _ in "ab"] == [run.path.parent / f"what-if-{number}" for number in (1, 2)]
    assert sorted(run.path.rglob("*")) == before


def test_a_setting_that_is_fixed_at_the_start_starts_the_game_again():
    game = what_if("arena")
    assert "starts again" in game.make(SetSetting(key="n_animals", value=2))
    assert (game.replay.now.tick, len(game.replay.now.bodies)) == (0, 3)


def test_a_part_that_is_switched_on_again_has_its_genes_back():
    game = what_if("arena")
    for on in (False, True):
        game.make(SwitchPart(role="avatar", part=next(iter(switches_of(game.replay.original, "avatar"))), on=on))
        assert (game.replay.scenario.roles["avatar"].genes == game.replay.original.roles["avatar"].genes) == on


def cell_of(replay, body):
    return tuple(np.floor(replay.now.places[body]).astype(int).tolist())


def ring(left, top, right, bottom):
    inside = {(x, y) for x in range(left + 1, right) for y in range(top + 1, bottom)}
    return tuple((x, y) for x in range(left, right + 1) for y in range(top, bottom + 1) if (x, y) not in inside)


@pytest.mark.parametrize(
    ("preset", "change", "reason"),
    [
        ("arena", lambda _: MoveBody(role="avatar", cell=(11, 11)), "inside a wall"),
        ("arena", lambda _: MoveBody(role="avatar", cell=(40, 3)), "off the map"),
        ("arena", lambda now: MoveBody(role="avatar", cell=cell_of(now, 0)), "on top of another"),
        ("arena", lambda now: PaintWalls(cells=(cell_of(now, 0),)), "on a body"),
        ("arena", lambda _: PaintWalls(cells=ring(14, 14, 25, 25)), "wall a start zone in"),
        ("arena", lambda _: PaintWalls(cells=((3, 3),), wall=False), "no wall there"),
        ("arena", lambda _: SetSetting(key="force", value=-1), "Cannot set force to -1"),
        ("xpilot", lambda _: PaintWalls(cells=ring(16, 22, 24, 28)), "sealed off"),
        ("xpilot", lambda _: PaintWalls(cells=((20, 5), (20, 45))), "last cell of a"),
    ],
)
def test_a_change_that_cannot_be_is_refused_with_the_reason(preset, change, reason):
    game = what_if(preset)
    before = game.replay
    with pytest.raises(GridvisionError, match=reason):
        game.make(change(before))
    assert game.replay is before and not game.can_undo


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ({"kind": "teleport"}, "changes.1.kind"),
        ({"kind": "move", "role": "ship", "cell": [1]}, "changes.1.cell"),
        ({"kind": "blindfold", "role": "avatar", "tick": 2}, "no body 0 of the 'avatar'"),
        ({"kind": "switch", "role": "ship", "part": "rule 1"}, "part called 'rule 1'"),
    ],
)
def test_a_faulty_file_of_changes_is_refused_before_anything_is_written(row, reason):
    Path("changes.json").write_text(json.dumps({"format": 1, "changes": [row]}), encoding="utf-8")
    with pytest.raises(GridvisionError, match=reason):
        watch("xpilot", "ship.png", changes="changes.json")
    assert not Path("ship.png").exists()


@pytest.mark.parametrize("preset", WORLDS)
def test_each_slider_offers_its_setting_and_round_values_within_its_range(preset):
    world = (scenario := lineup(preset)).world
    for key, _, scale in sliders_of(scenario.world):
        assert scale.value_at(scale.share_of(getattr(world, key))) == getattr(world, key)
        for share in (0, 0.37, 1):
            type(world).read(world.model_dump(exclude_defaults=True) | {key: scale.value_at(share)}, "world")
