import errno
import os
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from gridvision import GridvisionError
from gridvision.atomic_writes import replacing, write_together
from gridvision.files import write_text

WRITER = """
import pathlib, sys
from gridvision.atomic_writes import replacing
with replacing(pathlib.Path(sys.argv[1], "clip.mp4")) as draft:
    draft.write_bytes(b"half")
    print(flush=True)
    sys.stdin.read()
"""


def held(folder):
    return {path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize(("owner", "step"), [(os, "fsync"), (Path, "mkdir"), (Path, "write_bytes"), (Path, "replace")])
@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
def test_a_set_that_fails_at_any_step_leaves_all_as_it_was(tmp_path, owner, step, failure):
    write_together({tmp_path / name: "old" for name in ("a", "b", "stale")})
    before, real = held(tmp_path), getattr(owner, step)
    for successes in count():
        calls = count(-successes)

        def failing(*arguments, calls=calls, **options):
            if next(calls) == 0:
                raise failure
            return real(*arguments, **options)

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(owner, step, failing)
            try:
                write_together({tmp_path / name: "new" for name in ("a", "in/c", "b")}, remove=[tmp_path / "stale"])
                break
            except (GridvisionError, KeyboardInterrupt):
                assert held(tmp_path) == before
    assert successes >= 3
    assert held(tmp_path) == {"a": b"new", "b": b"new", "in": False, "in/c": b"new"}


def test_old_and_new_files_never_lie_side_by_side(tmp_path, monkeypatch):
    write_together({tmp_path / name: "old" for name in "abc"})
    seen, replace = [], Path.replace

    def looking(source, target):
        replace(source, target)
        seen.append({path.read_bytes() for path in tmp_path.glob("?")})

    monkeypatch.setattr(Path, "replace", looking)
    write_together({tmp_path / name: "new" for name in "abc"})
    assert max(map(len, seen)) == 1 and seen[-1] == {b"new"}


def test_the_next_write_clears_the_drafts_of_the_dead_and_not_of_the_living(tmp_path):
    for name in (".draft-0123abcd.mp4", ".draft-of-my-novel"):
        (tmp_path / name).touch()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", WRITER, tmp_path], cwd=Path(__file__).parents[2], **pipes) as writer:
        writer.stdout.readline()
        with replacing(tmp_path / "outer") as draft:
            draft.touch()
            write_text(tmp_path / "inner", "")
        assert b"half" in held(tmp_path).values()
        writer.kill()
    write_text(tmp_path / "inner", "")
    assert held(tmp_path).keys() == {".draft-of-my-novel", "inner", "outer"}
