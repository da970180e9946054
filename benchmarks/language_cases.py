"""The project's model-labelled test sentences, and how readings are scored against them.

A line of a case file is `text => claim; claim`, under a `== world` heading. A claim is
`subject: action modifier relation landmark`. Before the subject, `?` means think, `!` means not
positive, and `*` marks a description. `a/b` accepts either relation.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from grounding_nodes.language.interpreter import Interpreter
from grounding_nodes.language.statement import ACTIONS, HEADINGS, SPEEDS, Claim, Statement
from grounding_nodes.language.world import World, load_world

ROOT = Path(__file__).parent.parent
CASES = ROOT / "test" / "language" / "cases"


@dataclass(frozen=True)
class Case:
    world: str
    text: str
    claims: tuple[frozenset[Claim], ...]
    """For each statement expected, the claims that count as right."""


@dataclass(frozen=True)
class Outcome:
    case: Case
    right: list[Statement]
    wrong: list[Statement]

    @property
    def is_exact(self) -> bool:
        return not self.wrong and len(self.right) == len(self.case.claims)


@cache
def world_named(name: str) -> World:
    example = ROOT / "config" / "worlds" / f"{name}.yaml"
    return load_world(example if example.exists() else CASES / f"{name}.yaml")


def read_cases(pattern: str = "*.txt") -> Iterator[Case]:
    for path in sorted(CASES.glob(pattern)):
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("== "):
                world = line[3:]
            elif line and not line.startswith("#"):
                text, _, claims = line.partition(" =>")
                expected = (_claims(claim, world) for claim in claims.split(";") if claim)
                yield Case(world, text, tuple(expected))


def _claims(written: str, world: str) -> frozenset[Claim]:
    subject, _, predicate = written.strip().partition(": ")
    name, words = subject.lstrip("?!*"), predicate.split()
    actions = (*ACTIONS, *(action.name for action in world_named(world).actions))
    claim = Claim(
        certainty="think" if "?" in subject else "know",
        target="" if "*" in subject else name,
        description=name if "*" in subject else "",
        positive="!" not in subject,
        action=words.pop(0) if words[0] in actions else "",
        modifier=words.pop(0) if words and words[0] in SPEEDS + HEADINGS else "",
        landmark=" ".join(words[1:]),
    )
    return frozenset(claim._replace(relation=r) for r in "".join(words[:1]).split("/"))


def judge(
    cases: Iterable[Case], build: Callable[[World], Interpreter] = Interpreter
) -> list[Outcome]:
    interpreter_for = cache(lambda name: build(world_named(name)))
    outcomes = []
    for case in cases:
        missing, outcome = list(case.claims), Outcome(case, [], [])
        for statement in interpreter_for(case.world).parse(case.text).statements:
            expected = next((claims for claims in missing if statement.claim in claims), None)
            if expected:
                missing.remove(expected)
            (outcome.right if expected else outcome.wrong).append(statement)
        outcomes.append(outcome)
    return outcomes
