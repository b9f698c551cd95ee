"""Draw the picture of docs/concepts.md again: python docs/media/draw_concepts.py

It is as narrow as a phone, and has its own background, so that it reads the same in a light and a dark theme.
"""

from pathlib import Path

from viewer.theme import ACCENT, BACKGROUND, GROUND, LINE, MUTED, PANEL, ROLES, TEXT, WALL, Colour, mix

WIDTH, HEIGHT = 400, 774
LEFT, RIGHT, MIDDLE = 58, 378, 218  # of the boxes within the run
ARROWS_AT, CELL = 96, 14
LEVEL = [
    "#####################",
    "#......#............#",
    "#......#............#",
    "#...................#",
    "#...................#",
    "#......#............#",
    "#####################",
]
GUARDS, PLAYER = [(3, 2), (4.5, 4.6), (10.5, 3.6)], (17, 2.8)


def rgb(colour: Colour) -> str:
    return "#{:02x}{:02x}{:02x}".format(*colour)


def rectangle(x: float, y: float, width: float, height: float, fill: Colour, edge: Colour, corner: int = 8) -> str:
    place = f'x="{x}" y="{y}" width="{width}" height="{height}"'
    return f'<rect {place} rx="{corner}" fill="{rgb(fill)}" stroke="{rgb(edge)}"/>'


def text(x: float, y: float, words: str, colour: Colour = TEXT, anchor: str = "middle", size: int = 15) -> str:
    """Words between stars are terms that the page defines."""
    parts = words.split("*")
    parts[1::2] = [f'<tspan font-weight="bold" fill="{rgb(ACCENT)}">{term}</tspan>' for term in parts[1::2]]
    return (
        f'<text x="{x}" y="{y}" fill="{rgb(colour)}" text-anchor="{anchor}" font-size="{size}">{"".join(parts)}</text>'
    )


def box(top: int, term: str, meaning: str, height: int = 56, left: int = LEFT, right: int = RIGHT) -> list[str]:
    middle = (left + right) / 2
    frame = rectangle(left, top, right - left, height, PANEL, WALL)
    return [frame, text(middle, top + 24, f"*{term}*", size=18), text(middle, top + 45, meaning)]


def arrow(path: str) -> str:
    return f'<path d="{path}" fill="none" stroke="{rgb(MUTED)}" stroke-width="2" marker-end="url(#head)"/>'


def step(top: int, bottom: int, words: str) -> list[str]:
    return [arrow(f"M{ARROWS_AT} {top}V{bottom - 3}"), text(ARROWS_AT + 14, top + 24, words, MUTED, "start")]


def game(top: int) -> list[str]:
    """A small level, in which one of three guards sees the player."""
    left = MIDDLE - CELL * len(LEVEL[0]) // 2
    shapes = [rectangle(left, top, CELL * len(LEVEL[0]), CELL * len(LEVEL), GROUND, WALL, 0)]
    for row, line in enumerate(LEVEL):
        walls = (column for column, letter in enumerate(line) if letter == "#")
        shapes += [rectangle(left + CELL * column, top + CELL * row, CELL, CELL, WALL, WALL, 0) for column in walls]
    *guards, player = [(round(left + CELL * x), round(top + CELL * y)) for x, y in (*GUARDS, PLAYER)]
    (x, y), faint = guards[-1], rgb(mix(GROUND, ROLES[0], 0.5))
    shapes += [f'<path d="M{x} {y}L{player[0]} {player[1] + 20 * ray}" stroke="{faint}"/>' for ray in (-1, 0, 1, 2)]
    shapes += [f'<path d="M{x + 9} {y}l-17 -8l4 8l-4 8z" fill="{rgb(ROLES[0])}"/>' for x, y in guards]
    return [*shapes, f'<circle cx="{player[0]}" cy="{player[1]}" r="8" fill="{rgb(ROLES[1])}"/>']


def picture() -> str:
    shapes = [
        '<marker id="head" orient="auto" markerWidth="5" markerHeight="5" refX="4" refY="2.5">',
        f'<path d="M0 0L5 2.5L0 5z" fill="{rgb(MUTED)}"/></marker>',
        rectangle(0, 0, WIDTH, HEIGHT, BACKGROUND, BACKGROUND),
        *box(10, "Scenario", "the settings of an experiment", left=10, right=390),
        *step(66, 104, "gridvision evolve, with a *seed*"),
        rectangle(10, 104, 380, 566, BACKGROUND, mix(LINE, MUTED, 0.5)),
        text(200, 128, "*Run*", size=18),
        *box(140, "Population", "many *genomes*, random at first"),
        *step(196, 234, "each genome makes an"),
        *box(234, "Agent", "a *controller* with that genome"),
        *step(290, 328, "which plays a *role* in an"),
        *box(328, "Episode", "one game of a *world*, on a *level*", height=236),
        *game(385),
        text(MIDDLE - 147, 504, "guards: 3 bodies", ROLES[0], "start"),
        text(MIDDLE + 147, 504, "player: 1 body", ROLES[1], "end"),
        text(MIDDLE, 531, "As the *ticks* go by, each *body*"),
        text(MIDDLE, 551, "senses, makes a *decision* and acts"),
        *step(564, 602, "whose *facts*, such as hits, give a"),
        *box(602, "Fitness", "one number, where higher is better"),
        arrow(f"M{LEFT} 630H40V168H{LEFT - 3}"),
        '<g transform="rotate(-90 31 400)">',
        text(31, 400, "the fitter genomes breed the next *generation*", MUTED),
        "</g>",
        *step(670, 708, "the run ends with a"),
        *box(708, "Champion", "the agent to watch, score and export", left=10, right=390),
    ]
    size = f'width="{WIDTH}" height="{HEIGHT}" viewBox="0 0 {WIDTH} {HEIGHT}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="Helvetica, Arial, sans-serif">'
    return "\n".join([opening, *shapes, "</svg>\n"])


if __name__ == "__main__":
    Path(__file__).with_name("concepts.svg").write_text(picture(), encoding="utf-8", newline="\n")
