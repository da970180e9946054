"""The tokenizer's and the tagger's models, packed as one checksummed archive."""

from __future__ import annotations

import io
import json
import zipfile
import zlib
from dataclasses import dataclass
from functools import cache

from grounding_nodes.errors import GroundingError
from grounding_nodes.language.association import Counts
from grounding_nodes.language.phrases import DATA

DEFAULT_MODELS = DATA / "models.zip"
_VERSION = 1
"""Goes up whenever the features change, since older weights would then mislead."""


@dataclass(frozen=True)
class Models:
    joining_weights: dict[str, float]
    counts: Counts
    tagger: bytes
    phrases: list[list[str]]
    """The kind, value and words of each phrase that the user's sentences taught."""
    fingerprint: str = ""
    """Of what the models were trained on, so that a stale default can be noticed."""

    def to_bytes(self) -> bytes:
        description = {
            "version": _VERSION,
            "fingerprint": self.fingerprint,
            "joining_weights": self.joining_weights,
            "counts": self.counts,
            "phrases": self.phrases,
        }
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for name, content in (
                ("models.json", json.dumps(description, sort_keys=True).encode()),
                ("tagger.crfsuite", self.tagger),
            ):
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
        return packed.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Models:
        """Unpack. The archive's checksums keep a damaged model from CRFsuite, which would crash."""
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                description = json.loads(archive.read("models.json"))
                tagger = archive.read("tagger.crfsuite")
        except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError) as e:
            raise GroundingError("the language models are damaged; train them again") from e
        if description.get("version") != _VERSION:
            raise GroundingError("the language models are of another release; train them again")
        return cls(
            description["joining_weights"],
            Counts(*description["counts"]),
            tagger,
            description["phrases"],
            description["fingerprint"],
        )


@cache
def default_models() -> Models:
    return Models.from_bytes(DEFAULT_MODELS.read_bytes())
