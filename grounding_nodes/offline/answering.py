"""The answers that the nodes would give to a recording."""

from __future__ import annotations

from collections.abc import Iterator
from tempfile import TemporaryDirectory

from grounding_nodes.errors import Complain, GroundingError
from grounding_nodes.language.dialogue import Dialogue
from grounding_nodes.language.statement import Answer, Match
from grounding_nodes.language.world import World
from grounding_nodes.lexicon.fitting import amend, fit
from grounding_nodes.lexicon.model import Lexicon
from grounding_nodes.live.intake import Intake
from grounding_nodes.live.matching import match_of
from grounding_nodes.live.pairing import Pair
from grounding_nodes.offline import Progress
from grounding_nodes.offline.recording import Recording, Talk
from grounding_nodes.storage.learned import Follower
from grounding_nodes.storage.state import State, keyed
from grounding_nodes.storage.trained import current_interpreter

REFIT_GROWTH = 1.1
"""A full fit each time the evidence has grown by a tenth keeps the total time linear."""


def answers(
    recording: Recording, world: World, state: State, complain: Complain, progress: Progress
) -> Iterator[tuple[Talk, Answer]]:
    """Begin with what `state` knows, and learn along the way, in a copy that is thrown away."""
    dialogue = Dialogue(current_interpreter(world, state), id_prefix="replay")
    with TemporaryDirectory() as folder, State(folder, writable=True) as copy:
        copy.add(keyed(state.episodes()))
        learner = _Learner(copy, complain)
        recorded = recording.statement_texts()
        ids: dict[str, str] = {}
        for event in recording.play(progress, same_ids=True):
            if isinstance(event, Pair):
                learner.pairs.append(event)
                continue
            said = event.utterance
            if event.corrects is None:
                turn = dialogue.hear(said.text, said.speaker, event.arrival)
            else:
                # It names a statement of the live run, which has another id in this one.
                wrong = ids.get(recorded.get(event.corrects, ""), event.corrects)
                turn = dialogue.correct(said.text, wrong, said.speaker)
            matches = {each: _match(each, event, recording, learner) for each in turn.descriptions}
            answer = dialogue.answer(turn, matches)
            ids.update({statement.text: statement.id for statement in answer.statements})
            yield event, answer


class _Learner:
    """Learns only when the lexicon is asked for."""

    def __init__(self, state: State, complain: Complain) -> None:
        self.pairs: list[Pair] = []
        self._complain = complain
        self._intake = Intake(state, complain)
        self._follower = Follower(state)
        self._lexicon = Lexicon.empty()
        self._fitted_at = 0

    def lexicon(self) -> Lexicon:
        self._intake.store(self.pairs)
        self.pairs.clear()
        if self._follower.catch_up(self._complain):
            snapshot, position = (
                self._follower.evidence.snapshot(),
                self._follower.revision.position,
            )
            if position > REFIT_GROWTH * self._fitted_at:
                self._lexicon, self._fitted_at = fit(snapshot), position
            else:
                self._lexicon = amend(self._lexicon, snapshot)
        return self._lexicon


def _match(description: str, talk: Talk, recording: Recording, learner: _Learner) -> Match:
    try:
        scene = recording.pairing.history.at(talk.utterance.stamp, talk.arrival).scene
        return match_of(learner.lexicon().resolve(description, scene), scene)
    except GroundingError as error:
        return Match(reason=str(error))
