import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_rgb
from matplotlib.image import imread

import scenarios
import viewer
from gridvision import GridvisionError
from scenarios.play.lineups import lineup
from viewer.figures.style import COLOURS
from viewer.figures.trails import paths_of


def pixels_of(image, colour):
    return (np.abs(image[..., :3] - to_rgb(colour)).max(axis=-1) < 0.05).sum()


def test_wander_is_drawn_side_by_side_with_the_longer_trail_on_the_right(tmp_path):
    viewer.trail("wander", tmp_path / "trail.png")
    left, right = np.array_split(imread(tmp_path / "trail.png")[:-60], 2, axis=1)
    assert pixels_of(right, COLOURS[0]) > 1.5 * pixels_of(left, COLOURS[0]) > 0
    assert pixels_of(left, "#9aa5b1") == pytest.approx(pixels_of(right, "#9aa5b1"), rel=0.05)


def test_a_path_breaks_where_a_body_is_placed_anew():
    game = lineup("room", {"roles.shooter.controller": "scripted", "world.respawn_delay": 1}).start(0)
    paths = paths_of(game)
    assert game.facts["kills"][0] > 1
    assert paths.placed.sum(axis=0).tolist() == [1, 1 + game.facts["kills"][0]]
    assert paths.ticks == game.facts["ticks"][0]


def test_a_csv_file_holds_the_trace_to_the_last_digit(tmp_path):
    viewer.trail("arena", tmp_path / "game.CSV", seed=3, settings={"world.ticks": 30})
    written = pd.read_csv(tmp_path / "game.CSV", dtype=str, keep_default_na=False)
    played = scenarios.trace("arena", 3, settings={"world.ticks": 30})
    assert written.to_dict("list") == {name: list(map(str, column.tolist())) for name, column in played.items()}


def test_a_map_has_no_trace(tmp_path):
    with pytest.raises(GridvisionError, match="a map has no game"):
        viewer.trail("pillars", tmp_path / "game.csv")


def test_a_caption_stays_text(tmp_path):
    text = 'extends = "wander"\n[[variant]]\ncaption = "=$\\\\bad{$ <b>"\nworld.ticks = 5'
    (tmp_path / "mine.toml").write_text(text, encoding="utf-8")
    viewer.trail(tmp_path / "mine.toml", tmp_path / "trail.svg")
    assert "$\\bad{$ &lt;b&gt;" in (tmp_path / "trail.svg").read_text(encoding="utf-8")
    viewer.trail(tmp_path / "mine.toml", tmp_path / "trail.csv")
    assert set(pd.read_csv(tmp_path / "trail.csv")["variant"]) == {"'=$\\bad{$ <b>"}


@pytest.mark.parametrize(
    ("name", "seed", "message"), [("a.mp4", 0, "must end in .png"), ("a.png", -1, "seed"), ("a.png", 1.5, "seed")]
)
def test_a_bad_request_is_refused_and_writes_nothing(tmp_path, name, seed, message):
    with pytest.raises(GridvisionError, match=message):
        viewer.trail("wander", tmp_path / name, seed=seed)
    assert not list(tmp_path.iterdir())
