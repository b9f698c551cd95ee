"""An exported room champion plays in ViZDoom, from ViZDoom's own pixels: first sighted, then blindfolded.

pip install vizdoom
python play.py                    # the bundled room/shooter
python play.py runs/mine/shooter  # any agent that `gridvision export` takes
python play.py exported/agent.py  # one that is already exported; gridvision need not be installed
"""

import argparse
import importlib.util
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from types import ModuleType
from typing import Any

import doom_room

BLINDFOLD = 140 / 255  # a plain wall, as in `gridvision score --blind`


def load(name: str) -> ModuleType:
    """Import an exported file, or export an agent first. It must be one that sees by the picture."""
    if not name.endswith(".py"):
        command = shutil.which("gridvision", path=Path(sys.executable).parent) or shutil.which("gridvision")
        if command is None:
            sys.exit(f"Exporting {name} needs the gridvision command. Install it, or name an exported agent.py.")
        with tempfile.TemporaryDirectory() as folder:
            words = [command, "export", name, "--to", "python", "--out", folder]
            if status := subprocess.run(words, stdout=subprocess.DEVNULL).returncode:
                sys.exit(status)
            return load(str(Path(folder, "agent.py")))
    if not Path(name).is_file():
        sys.exit(f"{name}: there is no such file.")
    exported = ModuleType("exported")
    exec(compile(Path(name).read_bytes(), name, "exec"), vars(exported))
    if not hasattr(exported, "frame"):
        sys.exit("That agent does not read a picture. Use a cyclic or Elman agent that evolved in the room.")
    return exported


def kills_in_episode(game: Any, exported: ModuleType, seed: int, blind: bool) -> int:
    game.set_seed(seed)
    game.new_episode()
    player = exported.Agent()
    while not game.is_episode_finished():
        picture = (lambda block: BLINDFOLD) if blind else exported.frame(game.get_state().screen_buffer)
        game.make_action(doom_room.buttons(*player.act(exported.Senses(picture))))
    return int(game.get_game_variable(*game.get_available_game_variables()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("agent", nargs="?", default="room/shooter", help="an agent, or its exported Python file")
    parser.add_argument("--episodes", type=int, default=50, help="how many to play each way (default: 50)")
    parser.add_argument("--window", action="store_true", help="show the game")
    options = parser.parse_args()
    if options.episodes < 1:
        parser.error("--episodes must be 1 or more")
    if importlib.util.find_spec("vizdoom") is None:
        sys.exit("This example needs ViZDoom: pip install vizdoom")

    exported = load(options.agent)
    with doom_room.open_room(colour=exported.BYTES_PER_PIXEL == 3, window=options.window) as game:
        for label, blind in (("sighted", False), ("blindfolded", True)):
            kills = sum(kills_in_episode(game, exported, seed, blind) for seed in range(options.episodes))
            print(f"{label}: {kills} kills in {options.episodes} episodes", flush=True)


if __name__ == "__main__":
    main()
