"""Fonts of the system's, for the letters in users' names that our own typeface lacks."""

import logging
from functools import cache
from importlib.util import find_spec
from pathlib import Path

_OUR_SIGNS = set("·×−±°…←→↑↓")  # known to be there, so that most text needs no look

log = logging.getLogger("gridvision")


@cache
def own_font(bold: bool = False) -> Path:
    """The typeface that comes with matplotlib, which is found and not imported: that would take a second."""
    spec = find_spec("matplotlib")
    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    return Path(spec.origin or "" if spec else "").parent / "mpl-data" / "fonts" / "ttf" / name


def fonts_for(text: str) -> list[str]:
    """Return the files of fonts that have the letters which ours lacks. If none has some, say so once."""
    unusual = {letter for letter in text if not letter.isascii() and letter.isprintable()} - _OUR_SIGNS
    missing, found = (unusual - _letters_in(str(own_font())) if unusual else unusual), []
    for file in _system_fonts() if missing else ():
        if covered := missing & _letters_in(file):
            found.append(file)
            missing -= covered
        if not missing:
            break
    if missing:
        _say_that_letters_are_missing()
    return found


@cache
def _say_that_letters_are_missing() -> None:
    log.warning("No font here has every letter of a name, so some are drawn as boxes. Install one that has them.")


@cache
def _system_fonts() -> list[str]:
    """The regular faces come first. A last resort has only boxes."""
    from matplotlib.font_manager import FontManager

    fonts = (font for font in FontManager().ttflist if "lastresort" not in font.name.lower().replace(" ", ""))
    ranked = sorted(fonts, key=lambda font: (font.style != "normal", font.weight != 400, font.fname))
    return [font.fname for font in ranked]


@cache
def _letters_in(file: str) -> frozenset[str]:
    from matplotlib.ft2font import FT2Font

    return frozenset(map(chr, FT2Font(file).get_charmap())) if Path(file).is_file() else frozenset()
