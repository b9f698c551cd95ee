"""Gridvision's room, rebuilt in ViZDoom: the same sizes, colours, speeds and weapon, a tic for each frame.

The level is a WAD file made here, byte by byte. It borrows no picture or sound from any game.
"""

import contextlib
import struct
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

TICS = 960  # in an episode
SIDE = 640  # map units, 64 to a cell
TOP_SPEED = 7.5  # units a tic
MAX_TURN = 10.0  # degrees a tic

# Doom draws everything 1.2 times too tall, so heights are divided by that.
WALL_HEIGHT, EYE_HEIGHT, BODY_HEIGHT = 128 / 1.2, 46 / 1.2, 56 / 1.2
RADIUS = 16

COLOURS = {
    "CEILING": (112, 76, 44),
    "WALL": (140, 140, 140),
    "SHADED": (124, 124, 124),
    "FLOOR": (255, 255, 255),
    "FOE": (12, 16, 96),
}
INKS = {name: index for index, name in enumerate(COLOURS, 1)}  # their places in the palette

# A unit of Doom's movement buttons adds 1/32 to the speed, and friction takes 3/32 of the speed in each tic.
FULL_EFFORT = 3 * TOP_SPEED

MAPINFO = """
gameinfo { playerclasses = "Shooter" }
map MAP01 "Room" { evenlighting }
"""

ANYWHERE = f"frandom({RADIUS + 1}, {SIDE - RADIUS - 1})"
DROP_IN = f'A_Warp(AAPTR_DEFAULT, {ANYWHERE}, {ANYWHERE}, 0, frandom(0, 360), WARPF_ABSOLUTEPOSITION, "Placed")'
EFFORT = "sqrt(user_ahead * user_ahead + user_aside * user_aside)"
PACE = f"{TOP_SPEED} / ({EFFORT} > 100 ? {EFFORT} : 100)"

# Energy is counted in tenths. The enemy's whims are hundredths of full speed and of its fastest turn.
DECORATE = f"""
actor Energy : Inventory {{ Inventory.MaxAmount 250 }}

actor Shooter : PlayerPawn {{
    Radius {RADIUS}
    Height {BODY_HEIGHT:.2f}
    ReactionTime 0
    Player.ViewHeight {EYE_HEIGHT:.2f}
    Player.DisplayName "Shooter"
    Player.StartItem "Blaster"
    Player.StartItem "Energy", 250
    States {{
    Spawn:
        TNT1 A -1
        stop
    }}
}}

actor Blaster : Weapon {{
    +WEAPON.NOAUTOAIM
    States {{
    Select:
        TNT1 A 0 {DROP_IN}
        loop
    Placed:
        TNT1 A 0 A_Raise
        loop
    Deselect:
        TNT1 A 1 A_Lower
        loop
    Ready:
        TNT1 A 0 A_GiveInventory("Energy", 1)
        TNT1 A 1 A_WeaponReady
        loop
    Fire:
        TNT1 A 0 A_JumpIfInventory("Energy", 50, "Shoot")
        TNT1 A 1
        goto Ready
    Shoot:
        TNT1 A 0 A_TakeInventory("Energy", 50)
        TNT1 A 0 A_FireCustomMissile("Bolt", 0, 0, 8)
        TNT1 AAA 1 A_GiveInventory("Energy", 1)
        TNT1 A 1
        TNT1 A 0 A_ReFire("Fire")
        goto Ready
    }}
}}

actor Bolt {{
    Projectile
    Radius 2
    Height 2
    Speed 25
    Damage (1)
    States {{
    Spawn:
        TNT1 A 1
        loop
    }}
}}

actor Enemy 20000 {{
    Monster
    +NOBLOOD
    +SLIDESONWALLS
    Health 1
    Radius {RADIUS}
    Height {BODY_HEIGHT:.2f}
    YScale {1 / 1.2:.4f}
    var int user_ahead;
    var int user_aside;
    var int user_turn;
    var int user_clocks[3];
    States {{
    Spawn:
        TNT1 A 0
        TNT1 A 0 {DROP_IN}
        loop
    Placed:
        TNT1 A 0 A_JumpIf(user_clocks[0] > 0, 3)
        TNT1 A 0 A_SetUserVar("user_ahead", random(-100, 100))
        TNT1 A 0 A_SetUserArray("user_clocks", 0, random(20, 80))
        TNT1 A 0 A_SetUserArray("user_clocks", 0, user_clocks[0] - 1)
        TNT1 A 0 A_JumpIf(user_clocks[1] > 0, 3)
        TNT1 A 0 A_SetUserVar("user_aside", random(-100, 100))
        TNT1 A 0 A_SetUserArray("user_clocks", 1, random(20, 80))
        TNT1 A 0 A_SetUserArray("user_clocks", 1, user_clocks[1] - 1)
        TNT1 A 0 A_JumpIf(user_clocks[2] > 0, 3)
        TNT1 A 0 A_SetUserVar("user_turn", random(-100, 100))
        TNT1 A 0 A_SetUserArray("user_clocks", 2, random(20, 80))
        TNT1 A 0 A_SetUserArray("user_clocks", 2, user_clocks[2] - 1)
        TNT1 A 0 A_SetAngle(angle + user_turn * 0.045)
        FOES A 1 bright A_ChangeVelocity(user_ahead * {PACE}, user_aside * {PACE}, 0, CVF_RELATIVE | CVF_REPLACE)
        loop
    Death:
        TNT1 A 60 A_NoBlocking
        TNT1 A 0 A_SpawnItemEx("Enemy", 0, 0, 0, 0, 0, 0, 0, SXF_NOCHECKPOSITION)
        stop
    }}
}}
"""


@contextlib.contextmanager
def open_room(*, colour: bool = False, window: bool = False) -> Iterator[Any]:
    """Yield a running `vizdoom.DoomGame` in the room, with 320 × 240 frames, grey unless `colour` is set.

    Make its actions with `buttons`. Its one game variable is the kills.
    """
    scratch = tempfile.TemporaryDirectory(prefix="doom-room-", ignore_cleanup_errors=True)
    with scratch as folder, contextlib.closing(_set_up(Path(folder), colour, window)) as game:
        with contextlib.chdir(folder):  # the engine leaves a folder of its own wherever it is started
            game.init()
        yield game


def _set_up(folder: Path, colour: bool, window: bool) -> Any:
    import vizdoom

    (folder / "room.wad").write_bytes(room_wad())
    game = vizdoom.DoomGame()
    game.set_doom_scenario_path(str(folder / "room.wad"))
    game.set_doom_config_path(str(folder / "vizdoom.ini"))
    game.set_doom_map("MAP01")
    game.set_screen_resolution(vizdoom.ScreenResolution.RES_320X240)
    game.set_screen_format(vizdoom.ScreenFormat.RGB24 if colour else vizdoom.ScreenFormat.GRAY8)
    game.set_window_visible(window)
    for part in ("hud", "weapon", "crosshair", "decals", "particles", "messages", "screen_flashes"):
        getattr(game, f"set_render_{part}")(False)
    game.add_game_args("+movebob 0")
    names = ("MOVE_FORWARD_BACKWARD_DELTA", "MOVE_LEFT_RIGHT_DELTA", "TURN_LEFT_RIGHT_DELTA", "ATTACK")
    game.set_available_buttons([getattr(vizdoom.Button, name) for name in names])
    game.set_available_game_variables([vizdoom.GameVariable.KILLCOUNT])
    game.set_episode_timeout(TICS)
    return game


def buttons(forward: float, strafe: float, turn: float, shoot: float) -> list[float]:
    """Turn an agent's action into ViZDoom's, within the room's limits."""
    scale = FULL_EFFORT / max((forward**2 + strafe**2) ** 0.5, 1.0)
    return [scale * forward, scale * strafe, min(max(turn, -MAX_TURN), MAX_TURN), float(shoot > 0)]


def room_wad() -> bytes:
    """The whole level. Its light does not fade with distance, because every colour map is the identity."""
    palette = bytes([0, 0, 0, *(value for colour in COLOURS.values() for value in colour)]).ljust(3 * 256, b"\0")
    flats = [(name, bytes([INKS[name]]) * 64 * 64) for name in COLOURS if name != "FOE"]
    return _wad(
        [
            ("PLAYPAL", palette * 14),
            ("COLORMAP", bytes(range(256)) * 34),
            ("MAPINFO", MAPINFO.encode()),
            ("DECORATE", DECORATE.encode()),
            *_between("F", flats),
            *_between("S", [("FOESA0", _card(2 * RADIUS, 56, INKS["FOE"]))]),
            ("MAP01", b""),
            ("TEXTMAP", _level().encode()),
            ("ENDMAP", b""),
        ]
    )


def _level() -> str:
    """One square sector, in the Universal Doom Map Format. Both bodies move to a random place at once."""
    blocks = ['namespace = "zdoom";']
    for corner, (x, y) in enumerate([(0, 0), (0, SIDE), (SIDE, SIDE), (SIDE, 0)]):
        blocks += [
            f"vertex {{ x = {x}.0; y = {y}.0; }}",
            f"linedef {{ v1 = {corner}; v2 = {(corner + 1) % 4}; sidefront = {corner}; blocking = true; }}",
            f'sidedef {{ sector = 0; texturemiddle = "{"SHADED" if corner % 2 else "WALL"}"; }}',
        ]
    surfaces = 'texturefloor = "FLOOR"; textureceiling = "CEILING"; lightlevel = 255;'
    blocks.append(f"sector {{ heightfloor = 0; heightceiling = {round(WALL_HEIGHT)}; {surfaces} }}")
    always = " ".join(f"{flag} = true;" for flag in ("single", "skill1", "skill2", "skill3", "skill4", "skill5"))
    for number, place in ((1, SIDE / 4), (20000, SIDE / 2)):
        blocks.append(f"thing {{ type = {number}; x = {place}; y = {place}; {always} }}")
    return "\n".join(blocks)


def _card(width: int, height: int, ink: int) -> bytes:
    """A sprite of one colour that stands on the floor. All of its columns point at the same run of pixels."""
    header = struct.pack("<4h", width, height, width // 2, height)
    starts = struct.pack("<i", len(header) + 4 * width) * width
    return header + starts + bytes([0, height, *[ink] * (height + 2), 255])


def _between(marker: str, lumps: list[tuple[str, bytes]]) -> list[tuple[str, bytes]]:
    return [(f"{marker}_START", b""), *lumps, (f"{marker}_END", b"")]


def _wad(lumps: list[tuple[str, bytes]]) -> bytes:
    """A header, the lumps' bytes, and a directory of their places, sizes and names."""
    place, directory = 12, b""
    for name, data in lumps:
        directory += struct.pack("<ii8s", place, len(data), name.encode())
        place += len(data)
    return struct.pack("<4sii", b"PWAD", len(lumps), place) + b"".join(data for _, data in lumps) + directory
