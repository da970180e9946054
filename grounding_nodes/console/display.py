"""How the console shows things. Lines are (style, text) pairs, so users' text is never markup."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from prompt_toolkit.formatted_text import fragment_list_width
from prompt_toolkit.styles import Style

from grounding_nodes.episode import Scene
from grounding_nodes.printable import printable

Line = list[tuple[str, str]]

STYLE = Style.from_dict(
    {
        "prompt": "bold",
        "robot": "ansicyan bold",
        "news": "ansigreen",
        "trouble": "ansiyellow",
        "quiet": "ansibrightblack",
        "pointed": "reverse bold",
        "bottom-toolbar": "noreverse",
        "token.certainty": "ansimagenta",
        "token.target": "ansiblue bold",
        "token.positivity": "ansired",
        "token.relation": "ansiyellow",
        "token.landmark": "ansigreen bold",
        "token.action": "ansicyan",
        "token.modifier": "ansicyan",
    }
)
KEYS = "Tab complete   F2 correct   F3 undo   F4 point   /help   Ctrl-D leave"
WORDS_SHOWN = 3


@dataclass(frozen=True)
class Sight:
    """One object in view."""

    object_id: str
    words: Sequence[str]
    phrase: str
    """What singles it out, if anything does."""
    colour: str
    """As "#rrggbb", or empty."""


def colour_of(scene: Scene, row: int) -> str:
    lab = scene.groups["colour"][row] if "colour" in scene.groups else np.empty(0)
    if lab.shape != (3,) or np.isnan(lab).any():
        return ""
    rgb = cv2.cvtColor(lab.reshape(1, 1, 3), cv2.COLOR_Lab2RGB).clip(0, 1)
    return "#" + (rgb * 255).astype(np.uint8).tobytes().hex()


def line(style: str, text: str) -> Line:
    return [(f"class:{style}", printable(text))]


def answer_lines(answer: Any) -> list[Line]:
    """A `StatementArray`: the reply, the labelled tokens, and each statement's confidence."""
    lines = [line("robot", f"  {answer.reply}")]
    if any(label != "none" for label in answer.labels):
        reading: Line = [("", " ")]
        for token, label in zip(answer.tokens, answer.labels, strict=False):
            reading += line(f"token.{label if label.isalpha() else 'none'}", f" {token}")
            reading += line("quiet", f"[{label}]") if label != "none" else []
        lines.append(reading)
    for statement in answer.statements:
        which = f" (object {statement.object_id})" if statement.object_id else ""
        lines.append(line("quiet", f"  {statement.confidence:.0%} sure: {statement.text}{which}"))
    return lines


def sight_line(sight: Sight) -> Line:
    unique = f"the {sight.phrase} one" if sight.phrase else ""
    words = unique or ", ".join(sight.words[:WORDS_SHOWN]) or "no words for it yet"
    return [("", "  "), *_swatch(sight), *line("robot", f"{sight.object_id}: {words}")]


def view_parts(sights: Sequence[Sight], unshown: int, pointed: str) -> list[Line]:
    """Objects that there are words for come first."""
    parts = [line("quiet", "In view:")]
    for sight in sorted(sights, key=lambda sight: not sight.words):
        name = " ".join([sight.object_id, *sight.words[:WORDS_SHOWN]])
        style = "pointed" if sight.object_id == pointed else "object"
        parts.append([("", " "), *_swatch(sight), *line(style, name)])
    return parts + [line("quiet", f" and {unshown} more")] * bool(unshown)


def toolbar(parts: Sequence[Line], columns: int) -> Line:
    """The parts above the keys. A toolbar does not wrap by itself."""
    shown: Line = []
    used = 0
    for part in parts:
        width = fragment_list_width(list(part)) + 1
        if used and used + width > columns:
            shown.append(("", "\n"))
            used = 0
        shown += [*part, ("", " ")]
        used += width
    return [*shown, ("", "\n"), *line("quiet", KEYS)]


def _swatch(sight: Sight) -> Line:
    return [(sight.colour, "● ")] if sight.colour else []
