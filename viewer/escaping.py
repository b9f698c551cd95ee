"""Names are whatever users typed. These make one safe to draw, or to put in a spreadsheet's cell."""


def printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)


def as_cell(text: str) -> str:
    """One line, which a spreadsheet will not take for a formula."""
    line = printable(" ".join(text.splitlines()))
    return f"'{line}" if line.lstrip().startswith(("=", "+", "-", "@")) else line
