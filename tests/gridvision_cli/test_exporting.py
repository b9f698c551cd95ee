from typer.testing import CliRunner

import scenarios
from gridvision_cli.entry import app


def test_export_writes_four_files_and_names_them(tmp_path, monkeypatch):
    monkeypatch.setitem(scenarios.export.__kwdefaults__, "steps", 10)
    result = CliRunner().invoke(
        app, ["export", "xpilot/ship", "--to", "c", "--out", str(tmp_path), "--name", "controls"]
    )
    assert result.exit_code == 0
    names = {path.name for path in tmp_path.iterdir()}
    assert names == {"controls.h", "SENSES.md", "selftest.c", "vectors.txt"}
    assert all(name in result.stdout for name in names)
