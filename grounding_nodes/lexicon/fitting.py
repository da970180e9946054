"""From evidence to a lexicon: in full, or quickly for the words heard last."""

from __future__ import annotations

from dataclasses import replace

from grounding_nodes.lexicon.evidence import Observation, Snapshot
from grounding_nodes.lexicon.model import Lexicon
from grounding_nodes.lexicon.sample import Sample
from grounding_nodes.lexicon.schooling import fit_listener
from grounding_nodes.lexicon.table import Table
from grounding_nodes.lexicon.verdicts import Verdicts


def fit(snapshot: Snapshot) -> Lexicon:
    """The same evidence always gives the same lexicon."""
    rows, meanings, listener = {}, {}, None
    if snapshot.observations:
        sample = Sample(snapshot)
        verdicts = Verdicts(sample)
        rows, meanings = verdicts.rows(), verdicts.meanings()
        del verdicts
        listener = fit_listener(sample, meanings)
    widths = {name: shape.width for name, shape in snapshot.groups.items()}
    table = Table(snapshot.counts, widths, {w: r for w, r in rows.items() if r})
    return Lexicon(snapshot.episodes, len(snapshot.forgotten), table, meanings, listener)


def amend(lexicon: Lexicon, snapshot: Snapshot) -> Lexicon:
    return fit(snapshot.only(snapshot.observations[-2000:]))
