"""Real processes, stopped while a user's code is in an endless loop."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import gridvision_cli
from tests.own_code import controller
from tests.tiny_runs import TINY_FLAGS

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows cannot send these signals to one process")

SPIN = "\n    print('stuck', flush=True)\n    while True: pass"
MINE = ["--set", "roles.ship.controller=mine.py:mine", "--set", "roles.ship.genes=[0, 0]"]
# As in compiled code, no signal handler can run, and other threads can.
DEAF = """
import ctypes, pathlib
from gridvision.atomic_writes import replacing
def fitness(facts):
    with replacing(pathlib.Path("clip.mp4")) as draft:
        draft.touch()
        library, lock = ctypes.CDLL(None), ctypes.create_string_buffer(64)
        library.pthread_mutex_init(lock, None), library.pthread_mutex_lock(lock)
        print("stuck", flush=True)
        library.pthread_mutex_lock(lock)
"""
EVOLVE = ["evolve", "xpilot", "--out", "run", *TINY_FLAGS, "--set", "roles.ship.fitness=mine.py:fitness"]


@pytest.mark.parametrize(
    ("text", "words", "number", "last_words"),
    [
        (controller(f"pass{SPIN}"), ["score", "xpilot/ship", "--workers", "1", *MINE], signal.SIGINT, "Stopped."),
        (f"def fitness(facts):{SPIN}", EVOLVE, signal.SIGINT, "To carry on: gridvision resume run"),
        (DEAF, EVOLVE, signal.SIGTERM, "To carry on: gridvision resume run"),
    ],
    ids=["on a worker", "in a run", "where no signal is heard"],
)
def test_the_command_ends_with_one_line(tmp_path, text, words, number, last_words):
    (tmp_path / "mine.py").write_text(text, encoding="utf-8")
    home = os.environ | {"PYTHONPATH": str(Path(gridvision_cli.__file__).parents[1])}
    program = "import signal, gridvision_cli; signal.signal(2, signal.default_int_handler); gridvision_cli.main()"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", program, *words], env=home, cwd=tmp_path, **pipes) as process:
        try:
            assert process.stdout.readline() == "stuck\n", process.stderr.read()
            time.sleep(0.1)
            process.send_signal(number)
            _, notices = process.communicate(timeout=60)
        finally:
            process.kill()
    assert process.returncode == 128 + number
    assert notices.endswith(f"{last_words}\n") and "Traceback" not in notices
    assert not list(tmp_path.glob(".draft-*"))


@pytest.mark.parametrize("module", ["runpy", "typer", "numpy._core.multiarray"])
def test_ctrl_c_while_the_command_starts_is_a_quiet_exit(module):
    program = (
        "import signal, sys; signal.signal(2, signal.default_int_handler); sys.modules.pop('runpy', None)\n"
        f"sys.addaudithook(lambda event, of: event == 'import' and of[0] == {module!r} and signal.raise_signal(2))\n"
        "from gridvision_cli import main; main()"
    )
    where = Path(gridvision_cli.__file__).parents[1]
    ended = subprocess.run([sys.executable, "-c", program, "list"], cwd=where, capture_output=True, check=False)
    assert ended.returncode in (-signal.SIGINT, 128 + signal.SIGINT)
    assert ended.stderr.strip() in (b"", b"Stopped.")
