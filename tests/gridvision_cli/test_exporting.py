import pytest
from typer.testing import CliRunner

import scenarios
from gridvision_cli.entry import app
from tests.exports import random_agent, save_roster


def test_export_writes_four_files_and_names_them(tmp_path, monkeypatch):
    monkeypatch.setitem(scenarios.export.__kwdefaults__, "steps", 10)
    result = CliRunner().invoke(
        app, ["export", "xpilot/ship", "--to", "c", "--out", str(tmp_path), "--name", "controls"]
    )
    assert result.exit_code == 0
    names = {path.name for path in tmp_path.iterdir()}
    assert names == {"controls.h", "SENSES.md", "selftest.c", "vectors.txt"}
    assert all(name in result.stdout for name in names)


@pytest.mark.parametrize(
    ("language", "advice"),
    [
        ("gdscript", "`Kit.new(Kit.TIER_2)`. If you name none, you get TIER_2."),
        ("js", "`new Agent(TIER_2)`. If you name none, you get TIER_2."),
        ("csharp", "`new Guards(Guards.Tier2)`."),
        ("c", "`guards_reset(&state, GUARDS_TIER_2)`."),
        ("python", "`Agent(TIER_2)`."),
    ],
)
def test_export_of_a_roster_says_how_to_name_a_tier(tmp_path, monkeypatch, caplog, language, advice):
    monkeypatch.setitem(scenarios.export.__kwdefaults__, "steps", 3)
    roster = save_roster(tmp_path / "tiers", *[random_agent("xpilot", "perceptron")] * 3)
    caplog.set_level("INFO", "gridvision")
    CliRunner().invoke(app, ["export", str(roster), "--to", language, "--out", str(tmp_path), "--name", "guards"])
    assert caplog.messages[-1].endswith(advice)
    assert caplog.messages[-1] in (tmp_path / "SENSES.md").read_text("utf-8")
