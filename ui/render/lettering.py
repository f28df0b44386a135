"""Line breaks for SVG, which has none of its own. Widths are close to Arial's, and err on the wide side."""

import re
import unicodedata
from functools import cache

from ..table import printable

_EMS = {" ijlI.,:;|!'’/ft": 0.28, 'r()[]-“”"': 0.36, "cksvxyz": 0.5, "w&": 0.73, "mMW%@…—→": 0.95}
_BOLD = 1.08
MONOSPACED_EM = 0.61


@cache
def _ems(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF":
        return 1.02
    usual = 0.72 if letter.isupper() else 0.56 if letter.isascii() else 0.64
    return next((ems for letters, ems in _EMS.items() if letter in letters), usual)


def width_of(text: str, size: float, *, bold: bool = False) -> float:
    return sum(map(_ems, text)) * size * (_BOLD if bold else 1)


def wrapped(text: str, width: float, size: float, *, bold: bool = False, most_lines: int = 6) -> list[str]:
    """Breaks at spaces, and inside a word that is longer than a line. Ends in an ellipsis where text is left over."""
    lines = [""]
    for word in re.findall(r"\S+\s*", printable(text)):
        fits_a_line = width_of(word.rstrip(), size, bold=bold) <= width
        for piece in [word] if fits_a_line else word:
            if lines[-1] and width_of(lines[-1] + piece.rstrip(), size, bold=bold) > width + 0.01:
                if len(lines) == most_lines:
                    lines[-1] = lines[-1].rstrip()[:-2] + "…"
                    return [line.rstrip() for line in lines]
                lines.append("")
            lines[-1] += piece
    return [line.rstrip() for line in lines if line]
