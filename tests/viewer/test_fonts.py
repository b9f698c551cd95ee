import pygame
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

from viewer import fonts
from viewer.drawing.text import line
from viewer.figures.style import figure_bytes, new_figure


@pytest.fixture
def system(monkeypatch):
    """The files of the system's fonts: none, to begin with."""
    fonts._say_that_letters_are_missing.cache_clear()
    files = []
    monkeypatch.setattr(fonts, "_system_fonts", lambda: files)
    return files


def font_of_bars(path, letters):
    """Each letter is a bar, wider than the last."""
    builder, glyphs = FontBuilder(1000), {}
    for width, name in enumerate([".notdef", *map(str, range(len(letters)))], 1):
        pen = TTGlyphPen(None)
        pen.moveTo((0, 0))
        for corner in (0, 700), (300 * width, 700), (300 * width, 0):
            pen.lineTo(corner)
        pen.closePath()
        glyphs[name] = pen.glyph()
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap({ord(letter): str(number) for number, letter in enumerate(letters)})
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (1000, 0)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Bars", "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    builder.save(path)
    return str(path)


def chart(name):
    figure = new_figure(2, 1)
    figure.axes[0].set_yticks([0], [name])
    return figure_bytes(figure, "png")


def test_letters_that_our_typeface_lacks_come_from_a_font_of_the_systems(system, tmp_path, caplog):
    system.append(font_of_bars(tmp_path / "bars.ttf", "对照"))
    assert chart("对") != chart("照")
    assert pygame.image.tobytes(line("对", 20), "RGBA") != pygame.image.tobytes(line("照", 20), "RGBA")
    assert not caplog.records


def test_one_notice_says_that_no_font_has_them(system, caplog):
    chart("Zoë → Ω")
    assert not caplog.records
    chart("对照"), chart("实验")
    assert [record.message[:12] for record in caplog.records] == ["No font here"]
