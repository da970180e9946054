"""A claim as its canonical sentence, which parses back to the same claim."""

from __future__ import annotations

from collections.abc import Sequence

from grounding_nodes.language.phrasebook import Phrasebook
from grounding_nodes.language.statement import ANY, RELATIONS, Claim
from grounding_nodes.language.words import key_of, read_words
from grounding_nodes.language.world import World


class Wording:
    def __init__(self, world: World, phrasebook: Phrasebook) -> None:
        self._phrasebook = phrasebook
        self._bare = {name.name for name in (*world.targets, *filter(None, [world.robot]))}
        self._names: dict[str, str] = {}

    def sentence(self, claim: Claim) -> str:
        hedge = "I think " if claim.certainty == "think" else ""
        text = f"{hedge}{self.subject(claim)} is {self.predicate(claim)}."
        return text if text.startswith(claim.target + " ") else text[0].upper() + text[1:]

    def subject(self, claim: Claim) -> str:
        if claim.description:
            return f"the {claim.description} one"
        if claim.target == ANY:
            return "someone" if claim.positive else "nobody"
        return self.name(claim.target)

    def predicate(self, claim: Claim) -> str:
        is_nobody = claim.target == ANY and not claim.description
        parts = [
            "" if claim.positive or is_nobody else "not",
            claim.action,
            claim.modifier,
            relation_words(claim.relation),
            self.name(claim.landmark) if claim.landmark else "",
            "and something else" if claim.relation == "between" else "",
        ]
        if claim.modifier and claim.relation.endswith("_of"):
            parts[2] += ","  # "moving north, west of the barn" is not "north west of"
        return " ".join(filter(None, parts))

    def name(self, name: str) -> str:
        """The name with "the" where English wants it, and in quotes if it could be misread."""
        if name not in self._names:
            forms = [word.form for word in read_words(name)]
            is_numbered = len(forms[-1]) == 1 or forms[-1].isdigit()
            if self._could_mislead(name, forms):
                self._names[name] = f'"{name}"'
            elif (
                name in self._bare
                or not name.split()[-1].islower()
                or is_numbered
                or forms[0] == "the"
            ):
                self._names[name] = name
            else:
                self._names[name] = f"the {name}"
        return self._names[name]

    def _could_mislead(self, name: str, forms: Sequence[str]) -> bool:
        is_phrase = bool(self._phrasebook.senses(" ".join(forms)))
        return (
            is_phrase
            or (len(forms) == 1 and key_of(forms[0])[0].isdigit())
            or not (name[0].isalnum() and name[-1].isalnum())
        )


def relation_words(relation: str) -> str:
    return relation.replace("_", " ") if relation in RELATIONS else relation


def listing(words: Sequence[str], conjunction: str) -> str:
    """ "a, b or c"."""
    return f" {conjunction} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
