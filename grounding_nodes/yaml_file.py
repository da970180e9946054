"""Users' YAML files, read so that every scalar stays text and every fault names its line."""

from __future__ import annotations

import difflib
import math
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from grounding_nodes import limits
from grounding_nodes.errors import GroundingError


@dataclass(frozen=True)
class Entry:
    """A value in a YAML file. The reader says what it expects: fields, items, text or a number."""

    path: Path
    node: yaml.Node

    def fault(self, cause: str) -> GroundingError:
        return GroundingError(f"{self.path}, line {self.node.start_mark.line + 1}: {cause}")

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.node, yaml.MappingNode)

    @property
    def is_blank(self) -> bool:
        return not self.node.value

    def mapping(self) -> dict[str, Entry]:
        """The values under keys that the user chooses, spelled as the user spells them."""
        if not (self.is_mapping or self.is_blank):
            raise self.fault("expected 'key: value' pairs")
        entries = {}
        for key_node, value_node in self.node.value:
            key = Entry(self.path, key_node)
            if key.text() in entries:
                raise key.fault(f"{key.text()!r} is given twice")
            entries[key.text()] = Entry(self.path, value_node)
        return entries

    def fields(self, known: Collection[str]) -> dict[str, Entry]:
        """The values under keys from `known`, in any letter case. Other keys are refused."""
        fields = {}
        for (key_node, _), (spelling, value) in zip(
            self.node.value, self.mapping().items(), strict=True
        ):
            key, name = Entry(self.path, key_node), spelling.lower()
            if name not in known:
                raise key.fault(unknown_key(spelling, known))
            if name in fields:
                raise key.fault(f"{name!r} is given twice")
            fields[name] = value
        return fields

    def items(self) -> list[Entry]:
        """The items of a list. A lone value counts as a list of one."""
        if isinstance(self.node, yaml.SequenceNode):
            return [Entry(self.path, node) for node in self.node.value]
        return [] if self.is_blank else [self]

    def text(self) -> str:
        if not isinstance(self.node, yaml.ScalarNode):
            raise self.fault("expected a single value")
        return str(self.node.value).strip()

    def number(self) -> float:
        try:
            number = float(self.text().replace(",", "."))
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            raise self.fault(f"expected a number, not {self.text()!r}")
        return number


def unknown_key(key: str, known: Collection[str]) -> str:
    """Say that a key is not known, and what was probably meant."""
    close = difflib.get_close_matches(key.lower(), known, n=1)
    hint = f"did you mean {close[0]!r}?" if close else f"the keys are {', '.join(known)}"
    return f"unknown key {key!r}; {hint}"


def read_yaml(path: Path) -> Entry:
    try:
        with path.open("rb") as file:
            content = file.read(limits.YAML_BYTES + 1)
        if len(content) > limits.YAML_BYTES:
            raise GroundingError(f"{path} is larger than {limits.YAML_BYTES:,} bytes")
        # Text copied from a web page has no-break spaces, which look like any other.
        root = yaml.compose(content.replace("\xa0".encode(), b" "), _BoundedLoader)
    except OSError as error:
        raise GroundingError(f"cannot read {path}: {error.strerror}") from error
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise GroundingError(f"{path}, line {line}: {error.problem}") from error
    except yaml.YAMLError as error:
        raise GroundingError(f"{path} is not UTF-8 text; save it as UTF-8") from error
    return Entry(path, root or yaml.MappingNode("", [], yaml.Mark("", 0, 0, 0, None, 0)))


class _BoundedLoader(yaml.BaseLoader):
    depth = 0
    aliases = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        self.depth += 1
        self.aliases += self.check_event(yaml.AliasEvent)
        if self.depth > limits.NESTING:
            raise self._refusal(f"nested more than {limits.NESTING} deep")
        if self.aliases > limits.YAML_ALIASES:
            raise self._refusal(f"more than {limits.YAML_ALIASES:,} '*' references")
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node

    def _refusal(self, problem: str) -> yaml.MarkedYAMLError:
        return yaml.MarkedYAMLError(problem=problem, problem_mark=self.peek_event().start_mark)
