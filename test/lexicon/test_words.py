import pytest
from hypothesis import given
from hypothesis import strategies as st

from grounding_nodes.lexicon import words


def said(text):
    return [token for token in words.tokenize(text) if words.is_said(token)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The RED one!", "the red one"),
        ("GRÜN, grün", "grün grün"),
        ("КРАСНЫЙ робот", "красный робот"),
        ("लाल रोबोट", "लाल रोबोट"),
        ("ｒｅｄ", "red"),  # noqa: RUF001
        ("re\u00add 🔴\ufe0f\x00\x1b one", "red one"),
        ("it’s blue-green", "its blue green"),  # noqa: RUF001
    ],
)
def test_words_are_folded_in_any_script(text, expected):
    assert said(text) == expected.split()


@pytest.mark.parametrize(
    ("text", "taught", "untaught"),
    [
        ("not red", "not", "red"),
        ("it isn't red but blue", "blue", "red"),
        ("no, red", "red", "blue"),
        ("nicht rot, sondern blau", "blau", "rot"),
        ("the red robot is near the green fern", "red", "green"),
        ("the one left of the green fern is red", "red", "green"),
        ("darker than the blue one", "darker", "blue"),
        ("facing north, toward the green fern", "north", "green"),
        ("the near red one", "red", "blue"),
        ("le robot rouge près de la plante verte", "rouge", "verte"),
    ],
)
def test_only_what_is_said_of_the_referent_counts(text, taught, untaught):
    assert taught in said(text)
    assert untaught not in said(text)


def test_names_do_not_cross_pauses_or_function_words():
    assert list(words.pairs(words.tokenize("the light blue one, big, red"))) == ["light blue"]


@given(
    st.lists(st.sampled_from(["light", "blue", "Red", "not", "the", ",", "is", "near"])),
    st.sampled_from(["red", "light blue", "blue"]),
)
def test_an_exported_text_teaches_what_is_left_after_forgetting(spoken, name):
    text = " ".join(spoken)
    assert words.tokenize(words.without_word(text, name)) == words.without(
        words.tokenize(text), name
    )


@given(st.text())
def test_tokens_are_printable_and_have_no_spaces(text):
    assert all(token.isprintable() and " " not in token for token in words.tokenize(text))
