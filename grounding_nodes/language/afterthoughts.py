"""What a later clause does to an earlier one."""

from __future__ import annotations

from itertools import groupby, pairwise

from grounding_nodes.language.matching import Finding
from grounding_nodes.language.statement import NOT_AN_OBSERVATION


def hedge_alternatives(findings: list[Finding]) -> None:
    """Neither is known of "Roy is in the study, or he is in the library"."""
    clauses = [list(group) for _, group in groupby(findings, lambda finding: id(finding.clause))]
    for before, after in pairwise(clauses):
        if "or" in after[0].clause.tokens[0].senses:
            for finding in before + after:
                finding.claim = finding.claim._replace(certainty="think")
                finding.assertion.hedged = True


def drop_superseded(findings: list[Finding]) -> None:
    """ "Was" reports the present, unless more is said: "Roy was by the desk, but now he is …"."""
    spoken_of = set()
    for finding in reversed(findings):
        who = (finding.claim.target, finding.claim.description)
        if not finding.assertion.past:
            spoken_of.add(who)
        elif who in spoken_of:
            finding.reason = NOT_AN_OBSERVATION
