import itertools
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.metrics import BigramAssocMeasures

from grounding_nodes.language.association import DISCOUNT, Counts, measure
from grounding_nodes.language.models import default_models
from grounding_nodes.language.tokenizer import run_at, run_features, setting_features, settings
from test.language.worlds import interpreter


@given(st.integers(1, 50), st.integers(0, 500), st.integers(0, 500), st.integers(1, 10_000))
def test_measures_agree_with_nltk(together, only_first, only_second, neither):
    first, second = together + only_first, together + only_second
    total = first + only_second + neither
    ours = measure(together, first, second, total)
    table = (together, (first, second), total)
    expected = first * second / total
    assert ours == pytest.approx(
        (
            BigramAssocMeasures.raw_freq(*table) * total,
            BigramAssocMeasures.student_t(*table),
            (together - expected) / math.sqrt(expected),
            BigramAssocMeasures.chi_sq(*table),
            BigramAssocMeasures.likelihood_ratio(*table),
            BigramAssocMeasures.dice(*table),
            BigramAssocMeasures.pmi(*table) * math.log(2),
            BigramAssocMeasures.mi_like(*table, power=2),
            (together - DISCOUNT) / (first * second),
        ),
        abs=1e-6,
    )


def test_measures_apply_to_longer_runs():
    counts = Counts.of([["in", "front", "of"]] * 4 + [["in", "front"], ["of"], ["of"]])
    assert counts.measures("in front of") == measure(4, 5, 6, 16)
    assert counts.measures("of in") is None


def every_tokenization(sentence):
    """By listing, with each probability worked out from the weights."""
    models, gaps = default_models(), settings(sentence)
    for joins in itertools.product(*[(False, True) if gap else (False,) for gap in gaps]):
        probability, ends = 1.0, [0]
        for place, (setting, joined) in enumerate(zip(gaps, joins, strict=True), start=1):
            if setting:
                run = run_features(models.counts, *run_at(sentence.words, ends[-1], place))
                features = (setting_features(setting) | run).items()
                odds = sum(models.joining_weights.get(name, 0) * x for name, x in features)
                probability /= 1 + math.exp(-odds if joined else odds)
            ends += [] if joined else [place]
        yield probability, (*ends[1:], len(sentence.words))


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Ann is behind the desk", 16),
        ("right in front of the table", 32),
        ("red one, by you, going west", 8),
        ("the big wug went to the left of the dax", 512),
    ],
)
def test_the_best_are_those_found_by_listing(text, count):
    search = interpreter().search
    [sentence] = search.vocabulary.read(text)
    listed = sorted(every_tokenization(sentence), reverse=True)
    assert len(listed) == count
    assert sum(probability for probability, _ in listed) == pytest.approx(1)
    best = list(search.tokenizer.best(sentence, 8, negligible=0))
    assert [found.ends for found in best] == [ends for _, ends in listed[:8]]
    assert [found.probability for found in best] == pytest.approx([p for p, _ in listed[:8]])
