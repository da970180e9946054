"""An episode as the JSON object of an episodes file, and back."""

from __future__ import annotations

import json
import math
from collections import Counter
from collections.abc import Collection
from reprlib import repr as shorten
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grounding_nodes import limits
from grounding_nodes.episode import Episode, Percept, Scene
from grounding_nodes.errors import Complain, GroundingError, refuse
from grounding_nodes.storage.keys import EditedEpisode
from grounding_nodes.yaml_file import unknown_key

_EPISODE_KEYS = ("text", "objects", "referent", "stamp", "speaker", "periods", "origin")
_OBJECT_KEYS = ("id", "groups", "label", "attention", "periods")
_PLAIN_VALUES = frozenset({float, bool, type(None)})


def parse_json(line: str) -> Any:
    try:
        return _decode(line)
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at').lower()} at column {error.pos + 1}"
        raise GroundingError(f"not JSON ({cause}); write one whole episode to a line") from error
    except RecursionError as error:
        raise GroundingError(f"nested more than {limits.NESTING} deep") from error


def episode_from_json(data: Any, complain: Complain = refuse, needs_text: bool = False) -> Episode:
    """Refuse what is malformed; leave out, and `complain` of, what is well formed but unusable."""
    fields = _fields(data, "an episode", _EPISODE_KEYS)
    if needs_text and "text" not in fields:
        raise GroundingError("the episode has no 'text'")
    if not isinstance(objects := fields.get("objects"), list | tuple):
        raise GroundingError("an episode needs 'objects', a list")
    periods = _groups(fields.get("periods", {}), "'periods'", missing_allowed=False)
    # One past the limit is enough for the scene to be refused.
    percepts = [_percept(entry, periods) for entry in objects[: limits.OBJECTS_IN_SCENE + 1]]
    episode = checked_episode(
        Episode(
            text=_text(fields, "text"),
            scene=Scene.of(percepts, complain),
            referent=_text(fields, "referent"),
            stamp=_number(fields["stamp"], "'stamp'") if "stamp" in fields else None,
            speaker=_text(fields, "speaker"),
        ),
        complain,
    )
    if "origin" not in fields:
        return episode
    try:
        return EditedEpisode.of(episode, bytes.fromhex(fields["origin"]))
    except (ValueError, TypeError) as error:
        raise GroundingError("'origin' is not as `grounding export` wrote it") from error


def checked_episode(episode: Episode, complain: Complain) -> Episode:
    """Apply the checks that are best made while the episode's line is still known."""
    if len(episode.text) > limits.UTTERANCE_CHARACTERS:
        raise GroundingError(f"the text is over {limits.UTTERANCE_CHARACTERS:,} characters long")
    if episode.stamp is not None and not math.isfinite(episode.stamp):
        raise GroundingError("the stamp is not a finite number")
    if episode.referent and episode.referent not in episode.scene.ids:
        complain("the referent is not one of the objects")
    return episode


def episode_to_json(episode: Episode) -> dict[str, Any]:
    """The object that `episode_from_json` reads back to the same episode, bit for bit."""
    scene = episode.scene
    objects: list[dict[str, Any]] = [{"id": object_id, "groups": {}} for object_id in scene.ids]
    for name, values in scene.groups.items():
        for entry, row in zip(objects, _rows(values), strict=True):
            if row:
                entry["groups"][name] = row
    for entry, label, attention in zip(objects, scene.labels, scene.attention, strict=True):
        if label:
            entry["label"] = label
        if attention:
            entry["attention"] = float(str(attention))
    optional = {
        "referent": episode.referent or None,
        "stamp": episode.stamp,
        "speaker": episode.speaker or None,
        "periods": {name: list(periods) for name, periods in scene.periods.items()} or None,
        "origin": episode.origin.hex() if isinstance(episode, EditedEpisode) else None,
    }
    given = {key: value for key, value in optional.items() if value is not None}
    return {"text": episode.text, "objects": objects, **given}


def _rows(values: NDArray[np.float32]) -> list[list[float | None]]:
    """(objects, width) as lists of short decimals; an empty list for an object without any."""
    rows: list[list[float | None]] = values.astype(str).astype(float).tolist()
    missing = np.isnan(values)
    if not missing.any():
        return rows
    for row, column in np.argwhere(missing):
        rows[row][column] = None
    if missing.all():
        return rows  # so that the group is still there
    return [row if row.count(None) < len(row) else [] for row in rows]


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise GroundingError(f"{shorten(key)} is given twice")
    return mapping


def _integer(digits: str) -> int | float:
    """Python takes quadratic time over a long integer, and no id or value is that long."""
    return int(digits) if len(digits) <= limits.NAME_CHARACTERS else float(digits)


_decode = json.JSONDecoder(object_pairs_hook=_unique_keys, parse_int=_integer).decode


def _fields(data: Any, what: str, known: Collection[str]) -> dict[str, Any]:
    """The values that are not null, under keys from `known` in any letter case."""
    if not isinstance(data, dict):
        raise GroundingError(f"{what} must be a JSON object, not {shorten(data)}")
    fields = {}
    for key, value in data.items():
        if key not in known:
            if str(key).strip().lower() not in known:
                raise GroundingError(unknown_key(str(key)[: limits.NAME_CHARACTERS], known))
            key = key.strip().lower()
        if key in fields:
            raise GroundingError(f"{key!r} is given twice")
        if value is not None:
            fields[key] = value
    return fields


def _percept(data: Any, periods: dict[str, Any]) -> Percept:
    fields = _fields(data, "each of 'objects'", _OBJECT_KEYS)
    if "id" not in fields:
        raise GroundingError("an object has no 'id'")
    if "periods" in fields:
        periods = periods | _groups(fields["periods"], "'periods'", missing_allowed=False)
    return Percept(
        object_id=_text(fields, "id"),
        groups=_groups(fields.get("groups", {}), "'groups'"),
        label=_text(fields, "label"),
        attention=_number(fields.get("attention", 0.0), "'attention'"),
        periods=periods,
    )


def _groups(data: Any, what: str, missing_allowed: bool = True) -> dict[str, Any]:
    if not isinstance(data, dict):
        raise GroundingError(f"{what} must map each group's name to its numbers")
    groups = {}
    for name, values in data.items():
        if values is None:
            continue
        if not isinstance(values, list | tuple | np.ndarray):
            values = [values]
        if not (missing_allowed and _PLAIN_VALUES.issuperset(map(type, values))):
            values = [
                None if value is None and missing_allowed else _number(value, f"{name!r} in {what}")
                for value in values[: limits.GROUP_WIDTH + 1]
            ]
        groups[name] = values
    return groups


def _number(value: Any, what: str) -> float:
    if not isinstance(value, float | int | np.number):
        raise GroundingError(f"{what} has {shorten(value)} where a number should be")
    return float(value)


def _text(fields: dict[str, Any], key: str) -> str:
    value = fields.get(key, "")
    if isinstance(value, str):
        return value
    if isinstance(value, bool) or not isinstance(value, int | float | np.integer):
        raise GroundingError(f"{key!r} must be text, not {shorten(value)}")
    return str(value).removesuffix(".0")
