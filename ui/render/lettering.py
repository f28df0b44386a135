"""Line breaks for SVG, which has none of its own. Widths are close to Arial's, and err on the wide side."""

import re
import unicodedata
from functools import cache

from ...model.display import printable

_EMS = {" ijlI.,:;|!'’/ft": 0.28, 'r()[]-“”"': 0.36, "cksvxyz": 0.5, "w&": 0.73, "mMW%@…—→": 0.95}
_BOLD = 1.08
_FIGURE = re.compile(r"\W{0,4}\d[\d,.]{0,30}\S{0,3}")
_LONGEST_WORD = 12
MONOSPACED_EM = 0.61


@cache
def _ems(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF":
        return 1.02
    usual = 0.72 if letter.isupper() else 0.56 if letter.isascii() else 0.64
    return next((ems for letters, ems in _EMS.items() if letter in letters), usual)


def width_of(text: str, size: float, *, bold: bool = False) -> float:
    return sum(map(_ems, text)) * size * (_BOLD if bold else 1)


def wrapped(text: str, width: float, size: float, *, bold: bool = False) -> list[str]:
    """Breaks at spaces, and inside a word that is longer than a line, unless that is a figure. Nothing is left out."""
    lines = [""]
    for word in re.findall(r"\S+\s*", printable(text)):
        stays_whole = _FIGURE.fullmatch(word.rstrip()) or width_of(word.rstrip(), size, bold=bold) <= width
        for piece in [word] if stays_whole else word:
            if lines[-1] and width_of(lines[-1] + piece.rstrip(), size, bold=bold) > width + 0.01:
                lines.append("")
            lines[-1] += piece
    return [line.rstrip() for line in lines if line]


def least_width(text: str, size: float, *, bold: bool = False) -> float:
    """Of a column in which no figure sticks out, and only a word of unusual length is broken."""
    words = (word if _FIGURE.fullmatch(word) else word[:_LONGEST_WORD] for word in printable(text).split())
    return max((width_of(word, size, bold=bold) for word in words), default=0)
