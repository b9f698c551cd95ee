"""A room agent plays in Yamagi Quake II, from the engine's own pixels: first sighted, then blindfolded.

python play.py --get-engine          # fetch the engine from Debian, and play the bundled room-quake/shooter
python play.py runs/mine/shooter     # any agent of the room that `gridvision export` takes
python play.py --video quake.mp4     # film the first episode
"""

import argparse
import contextlib
import sys
import tempfile
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import ModuleType

import fetching
import imageio_ffmpeg
import numpy as np
from seeing import senses
from yamagi import FRAMES_A_SECOND, HEIGHT, RADIUS, WIDTH, Frame, Pose, Quake, box_of

import scenarios
from gridvision import GridvisionError


def as_module(agent: scenarios.Agent) -> ModuleType:
    """Export an agent as Python, and import that."""
    if agent.scenario.world.kind != "room":
        raise GridvisionError(f"{agent.scenario.name}/{agent.role} is not an agent of the room.")
    module = ModuleType("exported")
    with tempfile.TemporaryDirectory() as folder:
        exec(scenarios.export(agent, "python", folder, steps=1)[0].read_bytes(), vars(module))
    return module


def frames(quake: Quake, exported: ModuleType, seed: int, blind: bool = False) -> Iterator[Frame]:
    """Play an episode. The same seed at home, with an idle shooter, gives the start and the enemy's whims."""
    home, rng = quake.scenario.start(seed, puppets=["shooter"]), np.random.default_rng(seed)
    player, spec, whims = exported.Agent(), quake.scenario.world.spec("shooter"), home.state.actions[1]
    left, top, right, bottom = quake.box
    lowest, highest = (left + 1.1 * RADIUS, top + 1.1 * RADIUS, 0), (right - 1.1 * RADIUS, bottom - 1.1 * RADIUS, 360)
    with quake.episode(*map(Pose.of, home.state.bodies)) as episode:
        while not home.over:
            home.step()
            action = player.act(senses(exported, spec, episode.frame, blind))
            episode.step(action, (whims.forward, whims.strafe, whims.turn), Pose(*rng.uniform(lowest, highest)))
            yield episode.frame


def kills_in(episode: Iterable[Frame]) -> int:
    return deque(episode, maxlen=1)[0].kills


def filmed(episode: Iterable[Frame], path: Path) -> Iterator[Frame]:
    """Pass frames on, and write them as a video. It takes the place of an older one only when it is whole."""
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, "draft.mp4").absolute()
        with contextlib.closing(imageio_ffmpeg.write_frames(draft, (WIDTH, HEIGHT), fps=FRAMES_A_SECOND)) as video:
            video.send(None)
            for frame in episode:
                video.send(frame.pixels.tobytes())
                yield frame
        draft.replace(path)


def play(options: argparse.Namespace) -> None:
    engine = fetching.find(options.engine)
    if not (engine or options.get_engine):
        where = f", which is not in {options.engine}" if options.engine else ""
        raise GridvisionError(f"This example needs Yamagi Quake II{where}. {fetching.HOW_TO_GET}")
    agent = scenarios.load_agent(options.agent)
    exported, scenario = as_module(agent), agent.scenario
    if not box_of(scenario):
        print("Only one empty room can be built for the engine, so it plays on the map `room`.", file=sys.stderr)
        scenario = scenarios.load_scenario(scenario, {"world.map": "room"})
    with Quake(engine or fetching.fetch(options.engine or fetching.FETCHED), scenario) as quake:
        for label, blind in (("sighted", False), ("blindfolded", True)):
            episodes = [frames(quake, exported, seed, blind) for seed in range(options.episodes)]
            if options.video and not blind:
                episodes[0] = filmed(episodes[0], options.video)
            print(f"{label}: {sum(map(kills_in, episodes))} kills in {options.episodes} episodes", flush=True)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("agent", nargs="?", default="room-quake/shooter", help="an agent of the room")
    parser.add_argument("--episodes", type=int, default=5, help="how many to play each way (default: 5)")
    parser.add_argument("--video", type=Path, metavar="FILE.mp4", help="film the first episode")
    parser.add_argument("--get-engine", action="store_true", help="download the engine if it is missing")
    parser.add_argument("--engine", type=Path, metavar="FOLDER", help=f"where it is (default: {fetching.FETCHED})")
    options = parser.parse_args(arguments)
    if options.episodes < 1:
        parser.error("--episodes must be 1 or more")
    if options.video and not (options.video.suffix.lower() == ".mp4" and options.video.parent.is_dir()):
        parser.error("--video must be an .mp4 file, in a folder that exists")
    try:
        play(options)
    except (GridvisionError, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
