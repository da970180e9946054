"""What the robot says back: its reading of the statements, its questions, its reasons."""

from __future__ import annotations

from collections.abc import Sequence

from grounding_nodes.language.matching import Finding
from grounding_nodes.language.phrases import TARGET
from grounding_nodes.language.statement import (
    AMBIGUOUS,
    ANY,
    INCOMPLETE,
    NOT_A_TARGET,
    UNKNOWN_ACTION,
    UNKNOWN_LANDMARK,
    UNKNOWN_RELATION,
    Lesson,
    Match,
    Statement,
)
from grounding_nodes.language.tagger import Token
from grounding_nodes.language.wording import Wording, listing, relation_words

LISTENING = "I'm listening. Tell me where someone is, or how they are moving."
NOTHING_TO_CORRECT = "I have no such statement to correct."
DROPPED = "All right, I have noted nothing."
_MOST_READ_BACK = 8
_LONGEST_QUOTE = 60
_MOODS = {
    "question": "I can't answer questions; I take reports of where targets are.",
    "command": "I don't take commands; I take reports of where targets are.",
    "wish": "That sounds like a wish, so I have noted nothing.",
    "condition": "That is only a condition, so I have noted nothing.",
    "past": "That is not about the present, so I have noted nothing.",
    "future": "That is not about the present, so I have noted nothing.",
}


def read_back(statements: Sequence[Statement]) -> str:
    sentences = [statement.text for statement in statements[:_MOST_READ_BACK]]
    if len(statements) > _MOST_READ_BACK:
        sentences.append(f"And {len(statements) - _MOST_READ_BACK} more.")
    return f"Got it: {' '.join(sentences)}" if sentences else ""


def about_withdrawal(statements: Sequence[Statement]) -> str:
    if len(statements) > 1:
        return f"I have withdrawn {len(statements)} statements."
    return f"Withdrawn: {statements[0].text}" if statements else ""


def about_lesson(lesson: Lesson) -> str:
    taught = [f'"{words}" means {relation_words(meant)}' for _, meant, words in lesson["phrases"]]
    return f"From now on {listing(taught, 'and')}." if taught else "I will remember that."


def about_description(statement: Statement, match: Match | None) -> str:
    """Which object a description was taken for, or why none was."""
    description = statement.description
    if match is None:
        return f"I can't tell which object is the {description} one."
    if match.object_id:
        return (
            f"The {description} one is {statement.target or 'object ' + _plain(match.object_id)}."
        )
    if len(match.candidates) > 1:
        return f'"{description}" fits {len(match.candidates)} objects, so I have not picked one.'
    if match.candidates:
        return f"I am not sure which object is the {description} one."
    return f'Nothing that I see fits "{description}".'


def about_rejection(finding: Finding, wording: Wording) -> str:
    reason, landmark = finding.reason, finding.assertion.landmark
    offers = listing([wording.name(name) for name in finding.alternatives], "or")
    offer = f" Do you mean {offers}?" if offers else ""
    if reason == AMBIGUOUS:
        return _which(finding.alternatives, wording)
    if reason == UNKNOWN_LANDMARK:
        said = f'"{_quote([landmark])}"' if isinstance(landmark, Token) else "that landmark"
        return f"I don't know {said}.{offer}"
    if reason == NOT_A_TARGET:
        subjects = [token for token in finding.clause.tokens if token.label == TARGET]
        said = _quote(subjects[:1] or finding.clause.tokens[:1])
        return f'"{said}" is not a target that I know.{offer}'
    if reason in (UNKNOWN_RELATION, UNKNOWN_ACTION) and finding.assertion.strange:
        return f'I don\'t know what "{finding.assertion.strange[:_LONGEST_QUOTE]}" means.'
    if finding.clause.mood:
        return _MOODS[finding.clause.mood]
    if asks_where(finding):
        return f"Where is {wording.name(finding.subject.target)}?"
    if not finding.assertion.template:
        return _about_remark(finding)
    return f'I am not sure what "{_quote(finding.clause.tokens)}" means. Could you rephrase it?'


def asks_where(finding: Finding) -> bool:
    """Whether a named target was left without a place: "Roy is", "Roy is behind"."""
    is_named = (
        finding.clause.tokens[0].words[-1].named == "target" and finding.subject.target != ANY
    )
    return finding.reason == INCOMPLETE and is_named and not _describes(finding)


def _describes(finding: Finding) -> bool:
    words = [word for token in finding.clause.tokens for word in token.words if not word.named]
    return any("adjective" in word.senses or word.tag.startswith("<word>") for word in words)


def _about_remark(finding: Finding) -> str:
    """Teaching sentences reach the chat node too, and deserve a kind word."""
    has_subject = any(token.label == TARGET for token in finding.clause.tokens)
    if has_subject and (finding.reason == INCOMPLETE or finding.subject.description):
        return "Noted, thank you."
    return LISTENING


def _which(names: Sequence[str], wording: Wording) -> str:
    """ "Which table: dining or checkers?" when the names share their last or first word."""
    split = [name.split() for name in names]
    if all(len(words) > 1 for words in split):
        for shared, rest in ((-1, slice(-1)), (0, slice(1, None))):
            if len({words[shared].lower() for words in split}) == 1:
                choices = [" ".join(words[rest]) for words in split]
                return f"Which {split[0][shared]}: {listing(choices, 'or')}?"
    return f"Which do you mean: {listing([wording.name(name) for name in names], 'or')}?"


def _quote(tokens: Sequence[Token]) -> str:
    words = " ".join(token.phrase for token in tokens)
    return words if len(words) <= _LONGEST_QUOTE else words[:_LONGEST_QUOTE] + "…"


def _plain(text: str) -> str:
    """Object ids come from other programs, and replies go to terminals."""
    return "".join(filter(str.isprintable, text))
