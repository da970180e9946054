"""A speech recogniser's topic, as a source of utterances."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from grounding_nodes.errors import GroundingError
from grounding_nodes.sensing.field_path import FieldPath

# hri_msgs/LiveSpeech, std_msgs/String, and the names that other recognisers commonly choose.
_USUAL_FIELDS = ("final", "data", "text", "transcript")


@dataclass(frozen=True)
class SpeechSource:
    topic: str
    type: str = ""
    field: FieldPath | None = None
    """Where the text is; by default the first of the usual fields that holds text."""
    final: FieldPath | None = None
    """A flag that is false while the recogniser may still change its mind."""
    speaker: str = ""

    def text_of(self, message: Any) -> str | None:
        """The finished sentence, or None. Raises GroundingError if the message holds no text."""
        if self.final and not all(self.final.numbers(message)):
            return None
        text = self.field.value(message) if self.field else _usual_text(message)
        if isinstance(text, list):  # alternatives, the best first
            text = text[0] if text else ""
        if not isinstance(text, str):
            raise GroundingError(f"{self.topic}: found no text; name its field with 'field'")
        return text.strip() or None


def _usual_text(message: Any) -> Any:
    values = (getattr(message, name, None) for name in _USUAL_FIELDS)
    return next((value for value in values if isinstance(value, str | list)), None)
