import numpy as np
import pytest

from gridvision import look, retina
from gridvision.engine import level
from gridvision.sight import faces, tables
from gridvision.worlds import Xpilot
from tests.staging import put, random_map, start


@pytest.mark.parametrize(
    ("density", "rays", "sight", "places"),
    [
        (0.0, 8, 40, 500),
        (0.01, 72, 12, 3000),
        (0.08, 256, 3, 3000),
        pytest.param(0.05, 16, 6, 60, marks=pytest.mark.kernels),
    ],
)
def test_remembered_faces_give_the_distances_of_rays_that_are_cast(monkeypatch, density, rays, sight, places):
    rng = np.random.default_rng(rays)
    world, grid = Xpilot(rays=rays, sight=sight), random_map(rng, 30, 24, density)
    tabled = start(world, grid)
    monkeypatch.setattr(tables, "MAX_TABLE_BYTES", 0)
    monkeypatch.setattr(level, "_tables_in_use", {})  # or the two would share one table
    traced = start(world, grid)
    for y, x in rng.choice(np.argwhere(grid.walls == 0), places):
        within = [rng.choice([0.0, 0.5, 1 - 1e-12, rng.random(), rng.random()]) for _ in "xy"]
        for game in (tabled, traced):
            put(game, 0, x + within[0], y + within[1])
        angle = rng.uniform(0, 360)
        for _ in ("learning", "remembering"):
            assert look(tabled.view(0), angle) == look(traced.view(0), angle)  # in an empty room, only this is tabled
            np.testing.assert_array_equal(retina(tabled.view(0)), retina(traced.view(0)))
    assert (tabled.view(0).wall_table >= faces.FIRST).any()
    assert (traced.view(0).wall_table == faces.VARIOUS).all()
