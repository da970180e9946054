"""The names that statements may use, and the world file that lists them."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from grounding_nodes import limits
from grounding_nodes.language.statement import ACTIONS, ANY, RELATIONS
from grounding_nodes.language.words import split_words
from grounding_nodes.yaml_file import Entry, read_yaml

MOST_NAMES = 20_000
"""Names and aliases in one world: twenty for each of 1,000 landmarks."""
MOST_NAME_WORDS = 12
_RESERVED = (ANY, "someone", "nobody", "something else")
"""Canonical sentences use these words for what has no name."""


@dataclass(frozen=True, slots=True)
class Name:
    """A name as statements spell it, and the other ways to say it."""

    name: str
    aliases: tuple[str, ...] = ()

    @property
    def spellings(self) -> tuple[str, ...]:
        return (self.name, *self.aliases)


@dataclass(frozen=True)
class World:
    """Who and what there is to speak of. docs/world-file.md explains the fields."""

    robot: Name | None = None
    """The landmark that "you" means: `self` in the file."""
    target_nouns: tuple[Name, ...] = ()
    targets: tuple[Name, ...] = ()
    areas: tuple[Name, ...] = ()
    objects: tuple[Name, ...] = ()
    relations: tuple[Name, ...] = ()
    actions: tuple[Name, ...] = ()
    synonyms: Mapping[str, str] = field(default_factory=dict)
    """Phrases, and what each is read as wherever it occurs."""
    phrases: tuple[tuple[str, str, str], ...] = ()
    """Taught phrases of other kinds than the above, each as its kind, value and words."""

    @property
    def landmarks(self) -> tuple[Name, ...]:
        return (*self.areas, *self.objects, *self.targets, *filter(None, [self.robot]))

    def with_phrases(self, phrases: Iterable[Sequence[str]]) -> World:
        """With more ways to say things, each as a slot, the value meant and the words said."""
        said: dict[tuple[str, str], list[str]] = {}
        for slot, meant, words in phrases:
            said.setdefault((slot, meant), []).append(words)

        def extended(names: tuple[Name, ...], *slots: str) -> tuple[Name, ...]:
            return tuple(
                Name(n.name, (*n.aliases, *(w for s in slots for w in said.get((s, n.name), ()))))
                for n in names
            )

        def added(slot: str, built_in: Collection[str]) -> tuple[Name, ...]:
            names = [Name(meant, tuple(words)) for (s, meant), words in said.items() if s == slot]
            return _spelled_as_built_in(tuple(names), built_in)

        return replace(
            self,
            robot=extended((self.robot,), "landmark")[0] if self.robot else None,
            targets=extended(self.targets, "target", "landmark"),
            areas=extended(self.areas, "landmark"),
            objects=extended(self.objects, "landmark"),
            relations=self.relations + added("relation", RELATIONS),
            actions=self.actions + added("action", ACTIONS),
            phrases=self.phrases
            + tuple(
                (slot, meant, phrase)
                for (slot, meant), words in said.items()
                for phrase in words
                if slot not in ("target", "landmark", "relation", "action")
            ),
        )


_LANDMARK_KEYS = ("self", "targets", "areas", "objects")
_KEYS = (*_LANDMARK_KEYS, "target_nouns", "relations", "actions", "synonyms")


def load_world(path: Path | None) -> World:
    """Read a world file. Without one, the world is empty."""
    if path is None:
        return World()
    root = read_yaml(Path(path))
    fields = root.fields(_KEYS)
    listed = {key: list(_names(entry)) for key, entry in fields.items() if key != "synonyms"}
    if sum(len(name.spellings) for names in listed.values() for name, _ in names) > MOST_NAMES:
        raise root.fault(f"the world has more than {MOST_NAMES:,} names and aliases")
    _check_landmarks([pair for key in _LANDMARK_KEYS for pair in listed.get(key, ())])
    if len(listed.get("self", ())) > 1:
        raise fields["self"].fault("'self' takes one name; give the others as its aliases")
    names = {key: tuple(name for name, _ in pairs) for key, pairs in listed.items()}
    _check_built_in(listed.get("relations", []) + listed.get("actions", []))
    landmarks = [name for key in _LANDMARK_KEYS for name in names.get(key, ())]
    return World(
        robot=next(iter(names.get("self", ())), None),
        target_nouns=names.get("target_nouns", ()),
        targets=names.get("targets", ()),
        areas=names.get("areas", ()),
        objects=names.get("objects", ()),
        relations=_spelled_as_built_in(names.get("relations", ()), RELATIONS),
        actions=_spelled_as_built_in(names.get("actions", ()), ACTIONS),
        synonyms=_synonyms(fields["synonyms"], landmarks) if "synonyms" in fields else {},
    )


def _names(listing: Entry) -> Iterator[tuple[Name, Entry]]:
    for entry in listing.items():
        if not entry.is_mapping:
            yield Name(_phrase(entry)), entry
            continue
        fields = entry.fields(("name", "aliases"))
        if "name" not in fields:
            raise entry.fault("this entry has no 'name'")
        aliases = fields["aliases"].items() if "aliases" in fields else []
        yield Name(_phrase(fields["name"]), tuple(map(_phrase, aliases))), entry


def _phrase(entry: Entry) -> str:
    is_quoted = bool(getattr(entry.node, "style", None))
    has_lines = entry.node.end_mark.line > entry.node.start_mark.line
    if not is_quoted and (has_lines or any(separator in entry.text() for separator in ",;")):
        raise entry.fault(
            f"{entry.text()[:60]!r} looks like a list; write [a, b], or quote the name"
        )
    return _checked(entry.text(), entry)


def _checked(phrase: str, entry: Entry) -> str:
    if len(phrase) > limits.NAME_CHARACTERS:
        raise entry.fault(f"{phrase[:30]!r}… is over {limits.NAME_CHARACTERS} characters")
    phrase = " ".join(phrase.split())
    if not phrase.isprintable():
        raise entry.fault(f"{phrase!r} has a control character")
    words = split_words(phrase)
    if not words:
        raise entry.fault(f"{phrase!r} has no letter or digit, so nobody could say it")
    if len(words) > MOST_NAME_WORDS:
        raise entry.fault(f"{phrase!r} has more than {MOST_NAME_WORDS} words")
    return phrase


def _check_landmarks(names: list[tuple[Name, Entry]]) -> None:
    """Refuse names that no sentence could tell apart. Aliases may be shared: the robot asks."""
    seen: dict[tuple[str, ...], str] = {}
    for name, entry in names:
        words = tuple(split_words(name.name))
        if " ".join(words) in _RESERVED:
            raise entry.fault(f"{name.name!r} is kept for statements about any target")
        if words in seen:
            raise entry.fault(f"{name.name!r} is already in the world, as {seen[words]!r}")
        seen[words] = name.name


def _spelled_as_built_in(names: tuple[Name, ...], built_in: Collection[str]) -> tuple[Name, ...]:
    """So that aliases given for "In front of" extend `in_front_of`, and start no new relation."""
    keys = (_as_value(name.name) for name in names)
    return tuple(
        Name(key, name.aliases) if key in built_in else name
        for key, name in zip(keys, names, strict=True)
    )


def _check_built_in(names: list[tuple[Name, Entry]]) -> None:
    """Canonical sentences use the built-in words, so those must keep their meaning."""
    for name, entry in names:
        for alias in name.aliases:
            if _as_value(alias) in (*RELATIONS, *ACTIONS) and _as_value(alias) != _as_value(
                name.name
            ):
                raise entry.fault(f"{alias!r} is built in, so it cannot be an alias")


def _as_value(phrase: str) -> str:
    return phrase.lower().replace(" ", "_")


def _synonyms(listing: Entry, landmarks: Iterable[Name]) -> dict[str, str]:
    entries = listing.mapping()
    names = {tuple(split_words(name.name)) for name in landmarks}
    for said, meant in entries.items():
        if tuple(split_words(said)) in names:
            raise meant.fault(f"{said!r} is a name in this world; write 'word said: word meant'")
    if len(entries) > MOST_NAMES:
        raise listing.fault(f"there are more than {MOST_NAMES:,} synonyms")
    return {_checked(said, meant): _phrase(meant) for said, meant in entries.items()}
