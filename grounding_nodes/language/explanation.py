"""A reading as plain data, with every stage and its score, for `grounding parse --explain`."""

from __future__ import annotations

from dataclasses import asdict
from itertools import pairwise
from typing import Any

from grounding_nodes.language.association import Counts
from grounding_nodes.language.matching import Finding
from grounding_nodes.language.search import Hypothesis, Reading
from grounding_nodes.language.statement import Answer
from grounding_nodes.language.tagger import Token


def explain(reading: Reading, answer: Answer, counts: Counts) -> dict[str, Any]:
    return {
        "text": answer.text,
        "sentences": [_sentence(hypotheses, counts) for hypotheses in reading.sentences],
        "statements": [asdict(statement) for statement in answer.statements],
        "rejected": [asdict(rejection) for rejection in answer.rejected],
        "reply": answer.reply,
    }


def _sentence(hypotheses: list[Hypothesis], counts: Counts) -> dict[str, Any]:
    words = [word for token in hypotheses[0].tokens for word in token.words]
    associations = [
        {"pair": f"{left.form} {right.form}", **measures._asdict()}
        for left, right in pairwise(words)
        if not right.pause and (measures := counts.measures(f"{left.symbol} {right.symbol}"))
    ]
    return {
        "words": [{"typed": word.typed, "read": word.form, "class": word.tag} for word in words],
        "associations": associations,
        "hypotheses": [_hypothesis(hypothesis) for hypothesis in hypotheses],
    }


def _hypothesis(hypothesis: Hypothesis) -> dict[str, Any]:
    return {
        "tokenization_probability": hypothesis.tokenization.probability,
        "label_probability": hypothesis.labelling,
        "joint": hypothesis.joint,
        "tokens": [
            {"text": token.phrase, "label": token.label, "probability": token.probability}
            for token in hypothesis.tokens
        ],
        "clauses": [_clause(finding) for finding in hypothesis.findings],
    }


def _clause(finding: Finding) -> dict[str, Any]:
    said = finding.assertion.landmark
    return {
        "text": " ".join(token.phrase for token in finding.clause.tokens),
        "template": finding.assertion.template,
        "template_probability": finding.assertion.probability,
        "target_probability": finding.subject.probability,
        "landmark_words": said.phrase if isinstance(said, Token) else said,
        "landmark_method": finding.landmark.method,
        "landmark_probability": finding.landmark.probability,
        "claim": finding.claim._asdict(),
        "probability": finding.probability,
        "reason": finding.reason,
    }
