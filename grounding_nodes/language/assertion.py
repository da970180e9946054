"""A target description clause (TDC), here called an assertion, and a clause's set of them."""

from __future__ import annotations

from dataclasses import dataclass, field

from grounding_nodes.language.statement import HEADINGS
from grounding_nodes.language.tagger import Token

SELF, EARLIER = "self", "earlier"
"""The landmarks that no token names: "on your left", and "there"."""


@dataclass(slots=True)
class Assertion:
    action: str = ""
    modifier: str = ""
    relation: str = ""
    """As the words give it. What "at" or "from" comes to depends on the landmark and the action."""
    landmark: Token | str = ""
    negative: bool = False
    hedged: bool = False
    probability: float = 1.0
    fault: str = ""
    strange: str = ""
    """Unknown words that stand where a relation or an action would."""
    past: bool = False
    verb: bool = False
    """Whether an unknown "-ing" word came before, which may well be a way of moving."""

    @property
    def template(self) -> str:
        if not self.landmark:
            return "action" if self.action else ""
        return "action with place" if self.action else "place"

    def modify(self, modifier: str) -> None:
        """A statement has one modifier, and a heading tells a tracker more than a speed."""
        if modifier in HEADINGS or (modifier and self.modifier not in HEADINGS):
            self.modifier = modifier


@dataclass(slots=True)
class Fit:
    subjects: list[Token] = field(default_factory=list)
    assertions: list[Assertion] = field(default_factory=list)
    echo: Assertion | None = None
    """For "so is Pris" or "Pris isn't": the negation and hedge to put on the clause before."""
    qualifier: Assertion | None = None
    """A place that belongs to the subject, and may describe it: "the one in red is …"."""
    of_place: bool = False
    """Whether the clause is about a place, and so about any target: "the study is empty"."""
