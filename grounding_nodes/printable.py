"""Keeps users' text from being obeyed by a terminal."""

import unicodedata

_BIDIRECTIONAL_CONTROLS = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


def printable(text: str) -> str:
    """The text with each control character spelled out, as Python would."""
    return text if text.isprintable() else "".join(map(_shown, text))


def _shown(character: str) -> str:
    obeyed = (
        unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp")
        or unicodedata.bidirectional(character) in _BIDIRECTIONAL_CONTROLS
    )
    return ascii(character)[1:-1] if obeyed else character
