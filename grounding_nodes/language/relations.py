"""From the relation that words give to the one that a statement holds.

"At" is inside an area but near an object, and "from" means something only with a motion.
"""

from __future__ import annotations

from grounding_nodes.language.statement import HEADINGS
from grounding_nodes.language.tagger import Token

PATHS = frozenset({"toward", "to", "away_from", "leaving", "from", "around", "through", "past"})

_MOVING = {
    **dict.fromkeys(("", "to", "closer"), "toward"),
    **dict.fromkeys(("from", "off", "leaving"), "away_from"),
    "through": "at",
    "over": "at",
    "object": "at",
    "past": "near",
}
_AT_REST = {
    **dict.fromkeys(("past", "around", "off", "toward", "closer"), "near"),
    **dict.fromkeys(("to", "from", "over"), "unknown"),
    "": "at",
    "through": "at",
    "object": "at",
    "away_from": "out",
}
_BY_LANDMARK = {
    "at": ("inside", "near"),
    "back": ("inside", "behind"),
    "after": ("inside", "behind"),
    "out": ("outside", "far"),
}
"""What a relation comes to for an area, and for anything else."""
_SIDES = {
    **{heading: f"{heading}_of" for heading in HEADINGS},
    **{"left": "left_of", "right": "right_of", "back": "back", "rear": "back"},
}
_OPENINGS = {"in": "at", "at": "at", "on": "at", "by": "near", "near": "near", "to": "near"}
_PIECED_TOGETHER = 0.85


def relation_of(token: Token) -> tuple[str, float]:
    """The relation that a token gives, or "unknown", and the probability of that."""
    senses, words = token.senses, token.words
    value = senses.get("relation") or senses.get("beside") or ("at" if "reach" in senses else "")
    if value:
        return value, 1.0
    opening = _OPENINGS.get(words[0].form)
    if not opening or words[-1].form != "of" or any(w.form == "opposite" for w in words):
        return "unknown", 1.0
    sides = [word.key for word in words if word.key in _SIDES]  # "at the far left end of"
    if not sides or words[0].form == "in":
        return opening, _PIECED_TOGETHER
    return _SIDES.get("".join(sides[-2:]), _SIDES[sides[-1]]), _PIECED_TOGETHER


def settle(relation: str, moving: bool, is_area: bool) -> str:
    """The statement's relation; or "far", which is near denied; or "unknown"."""
    relation = (_MOVING if moving else _AT_REST).get(relation, relation)
    return _BY_LANDMARK[relation][not is_area] if relation in _BY_LANDMARK else relation
