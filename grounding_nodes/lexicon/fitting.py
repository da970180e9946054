"""From evidence to a lexicon: in full, or quickly for the words heard last."""

from __future__ import annotations

from dataclasses import replace

from grounding_nodes.lexicon.evidence import Observation, Snapshot
from grounding_nodes.lexicon.model import Lexicon
from grounding_nodes.lexicon.sample import Sample
from grounding_nodes.lexicon.table import Table
from grounding_nodes.lexicon.verdicts import Verdicts


def fit(snapshot: Snapshot) -> Lexicon:
    """The same evidence always gives the same lexicon."""
    rows, meanings = {}, {}
    if snapshot.observations:
        verdicts = Verdicts(Sample(snapshot))
        rows, meanings = verdicts.rows(), verdicts.meanings()
    widths = {name: shape.width for name, shape in snapshot.groups.items()}
    table = Table(snapshot.counts, widths, {w: r for w, r in rows.items() if r})
    return Lexicon(snapshot.episodes, len(snapshot.forgotten), table, meanings)


def amend(lexicon: Lexicon, snapshot: Snapshot) -> Lexicon:
    return fit(snapshot.only(snapshot.observations[-2000:]))
