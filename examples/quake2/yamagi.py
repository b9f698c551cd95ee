"""Yamagi Quake II, a frame at a time. Places, headings and actions are gridvision's: cells, and degrees clockwise."""

import contextlib
import math
import os
import pwd
import select
import shutil
import signal
import struct
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, Any, NamedTuple, Self

import game_data
import numpy as np
from fetching import ENGINE_FILES, HOW_TO_GET, EngineError

import scenarios
from gridvision import clamp

UNITS = 64  # in a cell
FURTHEST = 63  # cells from the origin at which the engine can still say where a body is
RADIUS = 16 / UNITS  # of a body
MAX_TURN = 10.0
FRAMES_A_SECOND = 40
WIDTH, HEIGHT = 320, 240
PATIENCE = 60  # seconds for which to wait for a frame

REPORT = struct.Struct("10d")


class Pose(NamedTuple):
    x: float
    y: float
    heading: float

    @classmethod
    def of(cls, body: Any) -> Self:
        """That of a body in one of gridvision's games."""
        return cls(body.x, body.y, body.heading)


class Box(NamedTuple):
    """The sides of an empty room."""

    left: int
    top: int
    right: int
    bottom: int


def box_of(scenario: scenarios.Scenario) -> Box | None:
    """A scenario's map, if it has only one, and that is an empty room that the engine can hold."""
    walls = scenario.levels[0].map.walls
    rows, columns = np.nonzero(walls == 0)
    box = Box(int(columns.min()), int(rows.min()), int(columns.max()) + 1, int(rows.max()) + 1)
    empty = not walls[box.top : box.bottom, box.left : box.right].any()
    return box if empty and len(scenario.levels) == 1 and max(box) <= FURTHEST else None


class Frame(NamedTuple):
    """What the client drew, and what the server knows. The server has yet to hear of the last action."""

    pixels: np.ndarray  # (240, 320, 3) bytes
    kills: int
    ready: bool  # the shooter's weapon
    velocity: tuple[float, float]  # the shooter's, along the map's axes, in cells a frame
    shooter: Pose
    enemy: Pose


class Quake:
    """The engine, the game library and the data for a scenario in an empty room.

    They are kept in a folder that lasts as long as the `with`. `launcher` is a command through which to start the
    engine, such as a sandbox.
    """

    def __init__(self, engine: Path, scenario: scenarios.Scenario, launcher: Sequence[str] = ()) -> None:
        self.engine, self.scenario, self.launcher = engine, scenario, launcher
        if not (box := box_of(scenario)):
            raise EngineError(f"{scenario.name}: only one empty room can be built for the engine.")
        self.box = box

    def __enter__(self) -> Self:
        with contextlib.ExitStack() as stack:
            self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="quake-room-")))
            for name in ENGINE_FILES:
                shutil.copy(self.engine / name, self.folder)
            self._write_data()
            self._build_library()
            self._user: dict[str, Any] = {}
            if os.geteuid() == 0:  # the engine will not run as root
                nobody = pwd.getpwnam("nobody")
                self._user = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
                for path in (self.folder, *self.folder.rglob("*")):
                    os.chown(path, nobody.pw_uid, nobody.pw_gid)
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    @contextlib.contextmanager
    def episode(self, shooter: Pose, enemy: Pose) -> Iterator["Episode"]:
        """Start the engine afresh, so that the same orders always give the same pixels. It ends with the `with`."""
        with contextlib.ExitStack() as stack:
            log = stack.enter_context(tempfile.TemporaryFile())
            process = stack.enter_context(self._start(log))
            stack.callback(process.kill)
            yield Episode(process, log, self.scenario.world, shooter, enemy)

    def _write_data(self) -> None:
        spec, (left, top, right, bottom) = self.scenario.world.spec("shooter"), self.box
        _, wall_height, body_height = spec.heights
        low, high = (UNITS * left, -UNITS * bottom, 0), (UNITS * right, -UNITS * top, UNITS * wall_height)
        outline = [(UNITS * RADIUS * width, UNITS * body_height * height) for width, height in spec.outline]
        for name, data in game_data.files(low, high, outline).items():
            path = self.folder / "baseq2" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)

    def _build_library(self) -> None:
        if not (compiler := shutil.which("cc")):
            raise EngineError(f"There is no C compiler, cc, to build the game library with.\n{HOW_TO_GET}")
        source = Path(__file__).with_name("game.c")
        words = [compiler, "-O1", "-shared", "-fPIC", source, "-o", self.folder / "baseq2/game.so", "-lm", "-ldl"]
        if (built := subprocess.run(words, capture_output=True, text=True)).returncode:
            raise EngineError(f"The game library did not build:\n{built.stderr.strip()}")

    def _start(self, log: IO[bytes]) -> subprocess.Popen[bytes]:
        """Orders go to the engine's standard input and frames come from its standard output."""
        folder = str(self.folder)
        environment = {
            "PATH": os.defpath,
            "HOME": folder,
            "XDG_CACHE_HOME": folder,  # where the renderer keeps its compiled shaders
            "SDL_VIDEODRIVER": "offscreen",
            "LIBGL_ALWAYS_SOFTWARE": "1",
            "LP_NUM_THREADS": "0",  # a frame this small is drawn soonest by one thread
        }
        return subprocess.Popen(
            [*self.launcher, "env", "LD_PRELOAD=./baseq2/game.so", "./quake2", "-datadir", folder, "+map", "room"],
            bufsize=0,
            pipesize=2**19,  # room for a whole frame
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            cwd=folder,
            env=environment,
            process_group=0,  # Ctrl-C is for us, and we end the engine
            **self._user,
        )


class Episode:
    """One running engine. `frame` is the latest that it drew."""

    def __init__(
        self, process: subprocess.Popen[bytes], log: IO[bytes], world: Any, shooter: Pose, enemy: Pose
    ) -> None:
        self.process, self._log, self._enemy_speed = process, log, world.enemy_speed
        self._exchange((world.recharge, world.shot_gap, world.respawn_delay, *_to_engine(shooter), *_to_engine(enemy)))

    def step(self, shooter: Sequence[float], enemy: Sequence[float], respawn: Pose) -> None:
        """Play a frame. Each body is given forward, strafe and turn, and the shooter also whether to shoot.

        `respawn` is where the enemy comes back, if it is due to and the shooter is not standing there.
        """
        self._exchange((*_steps(shooter, 1.0), shooter[3], *_steps(enemy, self._enemy_speed), *_to_engine(respawn)))

    def _exchange(self, message: Sequence[float]) -> None:
        with contextlib.suppress(BrokenPipeError):  # reading finds out why
            self.process.stdin.write(struct.pack(f"{len(message)}d", *message))
        data = self._read(REPORT.size + HEIGHT * WIDTH * 4)
        kills, ready, vx, vy, *poses = REPORT.unpack_from(data)
        pixels = data[REPORT.size :].reshape(HEIGHT, WIDTH, 4)[::-1, :, 2::-1]  # it comes bottom first, blue first
        velocity = vx / UNITS / FRAMES_A_SECOND, -vy / UNITS / FRAMES_A_SECOND
        self.frame = Frame(
            pixels, int(kills), bool(ready), velocity, _from_engine(*poses[:3]), _from_engine(*poses[3:])
        )

    def _read(self, size: int) -> np.ndarray:
        data, filled = np.empty(size, np.uint8), 0
        while filled < size:
            if not select.select([self.process.stdout], [], [], PATIENCE)[0]:
                raise self._failure(f"drew nothing for {PATIENCE} seconds")
            if not (count := self.process.stdout.readinto(data[filled:])):
                status = self.process.wait()
                raise self._failure(f"ended: {signal.strsignal(-status) if status < 0 else f'exit status {status}'}")
            filled += count
        return data

    def _failure(self, what: str) -> EngineError:
        self._log.seek(0)
        lines = [line for line in self._log.read().decode(errors="replace").splitlines() if line.strip()]
        return EngineError("\n    ".join([f"The engine {what}. The last that it printed:", *lines[-6:]]))


def _steps(action: Sequence[float], vigour: float) -> tuple[float, float, float]:
    """Keep an action within the room's limits."""
    forward, strafe = clamp(action[0], -1.0, 1.0), clamp(action[1], -1.0, 1.0)
    scale = vigour / max(math.hypot(forward, strafe), 1.0)
    return scale * forward, scale * strafe, -clamp(action[2], -MAX_TURN, MAX_TURN)


def _to_engine(pose: Pose) -> tuple[float, float, float]:
    return UNITS * pose.x, -UNITS * pose.y, -pose.heading


def _from_engine(x: float, y: float, yaw: float) -> Pose:
    return Pose(x / UNITS, -y / UNITS, -yaw)
