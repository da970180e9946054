"""The report: its template, style, scripts and contents, joined into one offline page."""

from __future__ import annotations

import base64
import hashlib
import json
from importlib.resources import files
from string import Template

from grounding_nodes.lexicon.evidence import Snapshot
from grounding_nodes.lexicon.model import Lexicon
from grounding_nodes.report.contents import contents

_SCRIPTS = ("elements.js", "charts.js", "page.js")


def render(snapshot: Snapshot, lexicon: Lexicon) -> str:
    """The page for a lexicon and the evidence that it was fitted to."""
    script = "\n".join(map(_asset, _SCRIPTS))
    data = json.dumps(contents(snapshot, lexicon), separators=(",", ":"), ensure_ascii=False)
    data = data.encode(errors="replace").decode()  # a lone surrogate is no character
    return Template(_asset("page.html")).substitute(
        style=_asset("page.css"),
        script=script,
        # The page's policy lets this script run, and nothing else run or be fetched.
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=data.replace("<", "\\u003c"),  # no name can close the element that holds it
    )


def _asset(name: str) -> str:
    return (files("grounding_nodes.report") / name).read_text(encoding="utf-8")
