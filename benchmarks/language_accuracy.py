"""How often the project's test sentences are misread, and what each part of the method adds."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from random import Random

from benchmarks.language_cases import Case, Outcome, judge, read_cases
from benchmarks.timing import Row, calibration_error
from grounding_nodes.language.corpus import project_corpus
from grounding_nodes.language.interpreter import Interpreter
from grounding_nodes.language.training import GENERATED, fit
from grounding_nodes.language.world import World

_KEYS = "qwertyuiop asdfghjkl zxcvbnm"


def measure(scale: int) -> Iterator[Row]:
    if scale > 1:
        return
    clean = list(read_cases())
    sets = {
        "test sentences": clean,
        "misspelled sentences": [*misspelled(clean * 3, Random(0))],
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
        guesses = [(s.confidence, s in o.right) for o in outcomes for s in o.right + o.wrong]
        yield Row(f"{title}: calibration error", calibration_error(guesses), unit="%")
        for ablation, build in ablations.items():
            theirs = inexact(judge(cases, build))
            yield Row(f"{title}: not exactly right", inexact(outcomes), ablation, theirs, "%")


def inexact(outcomes: Sequence[Outcome]) -> float:
    return 100 * sum(not outcome.is_exact for outcome in outcomes) / len(outcomes)


def wrong(outcomes: Sequence[Outcome]) -> float:
    return 100 * sum(bool(outcome.wrong) for outcome in outcomes) / len(outcomes)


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
