"""The suite's own types to messages."""

from __future__ import annotations

import array
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from typing import TYPE_CHECKING, Any

import numpy as np
from builtin_interfaces.msg import Time
from grounding import msg
from std_msgs.msg import Header

if TYPE_CHECKING:
    from grounding_nodes.episode import Percept
    from grounding_nodes.language.statement import Answer
    from grounding_nodes.lexicon.model import Lexicon
    from grounding_nodes.live.pairing import Utterance

Anchor = tuple[str, Sequence[float]]


def stamp_to_ros(seconds: float) -> Time:
    sec, nanosec = divmod(round(seconds * 1e9), 1_000_000_000)
    return Time(sec=sec, nanosec=nanosec)


def floats_to_ros(values: Iterable[Any]) -> array.array[float]:
    """An `array.array`, which a message takes whole where it would check a list item by item."""
    return array.array("f", values.tolist() if isinstance(values, np.ndarray) else values)


def utterance_to_ros(utterance: Utterance) -> msg.Utterance:
    return msg.Utterance(
        header=Header(stamp=stamp_to_ros(utterance.stamp)),
        text=utterance.text,
        speaker=utterance.speaker,
        referent_id=utterance.referent,
    )


def percepts_to_ros(
    percepts: Iterable[Percept],
    stamp: float,
    frame_id: str = "",
    anchors: Mapping[str, Anchor] | None = None,
) -> msg.PerceptArray:
    anchors = anchors or {}
    return msg.PerceptArray(
        header=Header(stamp=stamp_to_ros(stamp), frame_id=frame_id),
        percepts=[_percept(each, anchors.get(each.object_id, ("", ()))) for each in percepts],
    )


def _percept(percept: Percept, anchor: Anchor) -> msg.Percept:
    groups = [
        msg.SensorGroup(
            name=name,
            values=floats_to_ros(values),
            periods=floats_to_ros(percept.periods.get(name, ())),
        )
        for name, values in percept.groups.items()
    ]
    return msg.Percept(
        object_id=percept.object_id,
        label=percept.label,
        attention=float(percept.attention),
        groups=groups,
        anchor_frame=anchor[0],
        anchor=floats_to_ros(anchor[1]),
    )


def answer_to_ros(answer: Answer, speaker: str, stamp: float) -> msg.StatementArray:
    return msg.StatementArray(
        header=Header(stamp=stamp_to_ros(stamp)),
        text=answer.text,
        speaker=speaker,
        statements=[_same_fields(msg.Statement, each) for each in answer.statements],
        rejected=[_same_fields(msg.Rejection, each) for each in answer.rejected],
        withdrawn=answer.withdrawn,
        reply=answer.reply,
        tokens=[token for token, _ in answer.tokens],
        labels=[label for _, label in answer.tokens],
    )


def lexicon_to_ros(lexicon: Lexicon) -> msg.Lexicon:
    rows = [_same_fields(msg.LexiconRow, row) for row in lexicon.rows()]
    return msg.Lexicon(episodes=lexicon.episodes, rows=rows)


def _same_fields(message_class: type, record: Any) -> Any:
    return message_class(**{field.name: getattr(record, field.name) for field in fields(record)})
