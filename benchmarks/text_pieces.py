"""Fits the tokens of each piece of text on a real tokenizer, o200k_base, and reports the error on other files.

It needs tiktoken, which the project does not install. The text is what a development machine holds: licences, the
documentation, code and JSON of the installed packages, and the system's translated messages.
"""

import gettext
import random
import sysconfig
from pathlib import Path
from statistics import median

import numpy as np
import tiktoken

from cachecost.model.diff.tokens import pieces, rates

PACKAGES = Path(sysconfig.get_path("purelib"))
LANGUAGES = {
    "French, German, Polish, Spanish": ["fr", "de", "pl", "es"],
    "Greek, Russian, Ukrainian": ["el", "ru", "uk"],
    "Hindi, Thai": ["hi", "th"],
    "Chinese, Japanese, Korean": ["zh_CN", "ja", "ko"],
}
FILES, CHARACTERS = 60, 6000


def _translations(path):
    with path.open("rb") as file:
        try:
            messages = gettext.GNUTranslations(file)._catalog
        except (ValueError, IndexError):  # a few catalogs have a damaged header
            return ""
    return "\n".join(text for key, text in messages.items() if key and len(text) > 20)


def _corpus():
    draw = random.Random(1)
    files = {
        "English prose": Path("/usr/share/common-licenses").iterdir(),
        "Markdown": PACKAGES.rglob("*.md"),
        "Python": Path(sysconfig.get_path("stdlib")).glob("*.py"),
        "JSON": PACKAGES.rglob("*.json"),
        "TypeScript": PACKAGES.rglob("*.ts"),
        "Numbers in CSV": PACKAGES.rglob("*.csv"),
    } | {
        kind: [path for code in codes for path in Path("/usr/share/locale", code).rglob("*.mo")]
        for kind, codes in LANGUAGES.items()
    }
    for kind, found in files.items():
        paths = sorted({path.resolve() for path in found if path.is_file()})
        draw.shuffle(paths)
        read = _translations if kind in LANGUAGES else lambda path: path.read_text(errors="replace")
        texts = [read(path)[:CHARACTERS] for path in paths[: 3 * FILES]]
        yield kind, [text for text in texts if len(text) > 1000][:FILES]


def main():
    encode = tiktoken.get_encoding("o200k_base").encode_ordinary
    corpus = {kind: [(text, len(encode(text))) for text in texts] for kind, texts in _corpus()}
    # Each kind weighs the same, and errors count as shares.
    weights = [(texts[::2], len(texts[::2]) ** -0.5) for texts in corpus.values()]
    rows = [np.array([*pieces(text).values()]) / count * weight for texts, weight in weights for text, count in texts]
    wanted = [weight for texts, weight in weights for _ in texts]
    fitted = np.linalg.lstsq(np.array(rows), np.array(wanted))[0]
    print("Fitted:", {piece: round(float(rate), 2) for piece, rate in zip(pieces(""), fitted, strict=True)})

    shipped = {piece: rate for kind in rates().pieces.values() for piece, rate in kind.items()}
    print("\n| Text | Files held out | Median error | Bytes ÷ 4 |\n|---|---:|---:|---:|")
    for kind, texts in corpus.items():
        held_out = texts[1::2]
        ours = [sum(shipped[piece] * n for piece, n in pieces(text).items()) / count for text, count in held_out]
        plain = [len(text.encode()) / 4 / count for text, count in held_out]
        errors = [median(abs(ratio - 1) for ratio in ratios) for ratios in (ours, plain)]
        print(f"| {kind} | {len(held_out)} | {errors[0]:.1%} | {errors[1]:.1%} |")
