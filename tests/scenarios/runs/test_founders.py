import numpy as np
import pytest

import scenarios
from gridvision import GridvisionError
from scenarios.storage.archives import load_archive
from tests.tiny_runs import outcome, tiny_run


def founders(out, source, preset="xpilot"):
    return load_archive(tiny_run(out, preset, generations=0, start_from=source).path / "founders.npz")["founders"]


def test_an_agent_and_mutants_of_it_fill_the_population(tmp_path):
    agent = scenarios.load_agent("xpilot/ship")
    agent.save(tmp_path / "ship.toml")
    (genes,) = founders(tmp_path / "object", agent)
    changed = (genes != agent.genes).sum(axis=1)
    assert len(genes) == 4 and changed[0] == 0 and 0 < changed.max() < 20
    for number, name in enumerate(("xpilot/ship", "xpilot", tmp_path / "ship.toml")):
        assert np.array_equal(founders(tmp_path / str(number), name)[0], genes)


def test_a_preset_or_a_generation_seeds_every_role_and_one_agent_only_its_own(tmp_path):
    animals, avatar = founders(tmp_path / "run", "arena", "arena")
    assert np.array_equal(avatar[0], scenarios.load_agent("arena/avatar").genes) and animals is not None
    assert founders(tmp_path / "one", "arena/avatar", "arena")[0] is None
    first = scenarios.load_agent(tmp_path / "run/animals@0").genes
    assert np.array_equal(founders(tmp_path / "again", tmp_path / "run@0", "arena")[0][0], first)


def test_a_run_from_an_agent_resumes_as_any_other(tmp_path):
    straight = tiny_run(tmp_path / "straight", start_from="xpilot/ship")
    stopped = tiny_run(tmp_path / "stopped", start_from="xpilot/ship", generations=1)
    assert outcome(scenarios.resume(stopped, generations=3)) == outcome(straight)


def test_an_agent_that_does_not_fit_is_refused_by_name(tmp_path):
    refusals = {"room/shooter": "needs 256 bits", "hunter": "no genes", "xpilot/shp": "mean xpilot/ship"}
    for name, words in refusals.items():
        with pytest.raises(GridvisionError, match=words):
            tiny_run(tmp_path / "run", start_from=name)
    assert not (tmp_path / "run").exists()
