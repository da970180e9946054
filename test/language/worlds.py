"""The world that most language tests speak of, and brief ways to say what a sentence claims."""

from functools import cache

from grounding_nodes.language.interpreter import Interpreter
from grounding_nodes.language.statement import Match
from grounding_nodes.language.world import Name, World


def names(*spellings):
    return tuple(map(Name, spellings))


FLAT = World(
    robot=Name("Otto"),
    target_nouns=names("robot", "burglar"),
    targets=names("Ann", "Bert", "Cora"),
    areas=names("study", "library", "kitchen", "hallway", "room 6", "Baker St"),
    objects=(
        *names("desk", "couch", "dining table", "checkers table", "filing cabinet"),
        Name("fern", ("plant",)),
    ),
)


@cache
def interpreter():
    """Shared, so tests that teach it something must make their own."""
    return Interpreter(FLAT)


def texts(answer):
    return " ".join(statement.text for statement in answer.statements)


def reasons(answer):
    return [rejection.reason for rejection in answer.rejected]


def resolve(description):
    """One red robot that is Ann, one dax robot with no name, and two big ones."""
    return {
        "red": Match("7", "ann", ("7",), 0.9),
        "dax": Match("8", "", ("8",), 0.8),
        "big": Match(candidates=("7", "8")),
    }.get(description, Match())
