"""The first-person picture, worked out only where the agent looks."""

from dataclasses import dataclass
from typing import Annotated

from controllers.export.interface import HEIGHT, WIDTH, Block
from controllers.export.kit.level import BODY, NEVER, Level, Thing, cast
from controllers.export.translation import given
from gridvision.physics.maths import clamp, direction
from gridvision.sight.picture import FOCAL_LENGTH

__all__ = ["view_block"]

EYE_HEIGHT = given(float)  # in cells
WALL_HEIGHT = given(float)
CARD_COUNT = given(int)


@dataclass(frozen=True)
class Shades:
    """The brightness of each surface in one channel."""

    ceiling: int
    wall: int
    shaded_wall: int  # one that runs east to west
    foe: int
    ground: int


@dataclass(frozen=True)
class Card:
    width: float  # as a share of the body's
    height: float  # in cells


# In red, green, blue and grey.
PALETTE: Annotated[list[Shades], 4] = given(list)
# A body is drawn as upright cards that face the viewer.
OUTLINE: Annotated[list[Card], CARD_COUNT] = given(list)


def row_of(height: float, nearness: float, block: Block) -> int:
    """Return the first row of a block that lies below a point, which is 1 / nearness ahead."""
    row = HEIGHT / 2 + 0.5 + FOCAL_LENGTH * ((EYE_HEIGHT - height) * nearness)
    return int(clamp(row, block.y, block.y + block.height))


def view_column(level: Level, body: Thing, block: Block, column: int, ahead_x: float, ahead_y: float) -> int:
    """Return the sum of a column of a block. Down it come ceiling, wall, foe and floor."""
    slope = (column + 0.5 - WIDTH / 2) * (1 / FOCAL_LENGTH)
    depth, across = cast(level, body.x, body.y, ahead_x - ahead_y * slope, ahead_y + ahead_x * slope, NEVER)
    nearness = 1 / max(depth, 1 / NEVER)
    wall_top, foe_top = row_of(WALL_HEIGHT, nearness, block), row_of(0.0, nearness, block)
    floor_top = foe_top
    for thing in level.things:
        x, y = thing.x - body.x, thing.y - body.y
        ahead, aside = x * ahead_x + y * ahead_y, y * ahead_x - x * ahead_y
        if thing.kind == BODY and not thing.gone and 0.01 <= ahead < depth:
            for card in range(CARD_COUNT):
                half = thing.radius * OUTLINE[card].width
                if aside - half <= slope * ahead < aside + half:
                    foe_top, floor_top = row_of(OUTLINE[card].height, 1 / ahead, block), row_of(0.0, 1 / ahead, block)
                    wall_top = min(wall_top, foe_top)
    shades = PALETTE[block.channel]
    total = shades.ceiling * (wall_top - block.y) + (shades.shaded_wall if across else shades.wall) * (
        foe_top - wall_top
    )
    return total + shades.foe * (floor_top - foe_top) + shades.ground * (block.y + block.height - floor_top)


def view_block(level: Level, body: Thing, block: Block) -> float:
    """Return the mean, from 0 to 1, of a block of what a body sees. A blind one sees a plain wall."""
    if body.blind:
        return PALETTE[block.channel].wall / 255
    ahead_x, ahead_y = direction(body.heading)
    total = 0
    for column in range(block.x, block.x + block.width):
        total += view_column(level, body, block, column, ahead_x, ahead_y)
    return total / (255.0 * block.width * block.height)
