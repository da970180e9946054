"""How often the project's test sentences are misread, and what each part of the method adds."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from random import Random

from benchmarks.language_cases import Case, Outcome, judge, read_cases
from benchmarks.timing import Row
from grounding_nodes.language.corpus import project_corpus
from grounding_nodes.language.interpreter import Interpreter
from grounding_nodes.language.training import GENERATED, fit
from grounding_nodes.language.world import World

_KEYS = "qwertyuiop asdfghjkl zxcvbnm"
_BINS = 10


def measure(scale: int) -> Iterator[Row]:
    """`scale` is how many misspelled copies there are of each sentence."""
    clean = list(read_cases())
    sets = {
        "test sentences": clean,
        "misspelled sentences": [*misspelled(clean * scale, Random(0))],
        "sentences with synonyms": list(read_cases("synonyms.txt")),
    }
    without_measures = fit(project_corpus(GENERATED), measures=False).to_bytes()
    ablations: dict[str, Callable[[World], Interpreter]] = {
        "only the first tokenization and labelling": partial(Interpreter, tokenizations=1),
        "no association measures": partial(Interpreter, models=without_measures),
        "no word vectors": partial(Interpreter, vectors=False),
    }
    for name, cases in sets.items():
        outcomes = judge(cases)
        title = f"{len(cases):,} {name}"
        yield Row(f"{title}: with a wrong statement", wrong(outcomes), unit="%")
        yield Row(f"{title}: calibration error", calibration_error(outcomes), unit="%")
        for ablation, build in ablations.items():
            theirs = inexact(judge(cases, build))
            yield Row(f"{title}: not exactly right", inexact(outcomes), ablation, theirs, "%")


def inexact(outcomes: Sequence[Outcome]) -> float:
    return 100 * sum(not outcome.is_exact for outcome in outcomes) / len(outcomes)


def wrong(outcomes: Sequence[Outcome]) -> float:
    return 100 * sum(bool(outcome.wrong) for outcome in outcomes) / len(outcomes)


def calibration_error(outcomes: Sequence[Outcome]) -> float:
    """The mean gap between confidence and the share of statements that are right, over ten bins."""
    gaps, count = [0.0] * _BINS, 0
    for outcome in outcomes:
        for statement in outcome.right + outcome.wrong:
            confidence = statement.confidence
            gaps[int(confidence * _BINS)] += confidence - (statement in outcome.right)
            count += 1
    return 100 * sum(map(abs, gaps)) / count


def misspelled(cases: Iterable[Case], random: Random) -> Iterator[Case]:
    """Each case with one slip in a word of four letters or more, other than a describing word."""
    for case in cases:
        described = " ".join(claim.description for claims in case.claims for claim in claims)
        words = [
            w for w in re.finditer(r"[a-zA-Z]{4,}", case.text) if w[0].lower() not in described
        ]
        if not words:
            continue
        word = random.choice(words)
        text, place = case.text, random.randrange(word.start() + 1, word.end() - 1)
        letter = text[place]
        key = _KEYS.index(letter.lower())
        neighbour = random.choice((_KEYS[max(0, key - 1) : key] + _KEYS[key + 1 : key + 2]).strip())
        following = text[place + 1]
        slip = random.choice(
            (following, following + letter, letter * 2 + following, neighbour + following)
        )
        yield replace(case, text=text[:place] + slip + text[place + 2 :])
