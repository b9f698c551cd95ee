"""An agent's plain sentences, as a card. The one that covers its last decision is lit."""

from pygame import Rect, Surface

from scenarios.behaviour.sentences import Description, Sentence
from viewer.drawing.cards import LETTERS, PAD, open_card
from viewer.drawing.text import line, wrapped, write
from viewer.theme import ACCENT, MUTED, TEXT

PITCH = 19  # at a scale of 1


def draw_words(
    surface: Surface, card: Rect, description: Description | None, present: Sentence | None, scale: float
) -> None:
    """As many sentences as fit, the commonest first. A rarer one takes the last place while it is lit.

    The remarks get any room that is left.
    """
    size, pitch = LETTERS * scale, PITCH * scale
    summary = description.summary if description else "Watching it play, to put it into words…"
    fits = line(summary, size, bold=True).get_width() <= card.width - 2 * PAD * scale
    area = open_card(surface, card, summary if fits else "In words", scale)
    indent, room = 3.2 * size, round(area.height / pitch)
    lines = {
        each: wrapped(each.words + f" ({each.source})" * bool(each.parts), size, area.width - indent)
        for each in (description.sentences if description else ())
    }
    shown = list(lines)
    while len(shown) > 1 and sum(len(lines[each]) for each in shown) > room:
        shown.remove(next(each for each in reversed(shown) if each is not present))
    y = area.top + pitch / 2
    for each in shown:
        share, lit = f"{each.share:.0%}" if each.share >= 0.005 else "<1%", each is present
        write(surface, share, size, ACCENT if lit else MUTED, midright=(area.left + indent - 0.6 * size, y))
        for text in lines[each]:
            write(surface, text, size, ACCENT if lit else TEXT, midleft=(area.left + indent, y))
            y += pitch
    room -= sum(len(lines[each]) for each in shown)
    for remark in description.remarks if description else ():
        if len(texts := wrapped(remark, size, area.width - indent)) <= room:
            room -= len(texts)
            for text in texts:
                write(surface, text, size, TEXT, midleft=(area.left + indent, y))
                y += pitch
    surface.set_clip(None)
