"""From the journal to the lexicon: the evidence kept in step, and the fitted model kept on disk."""

from __future__ import annotations

from contextlib import suppress

from grounding_nodes.episode import Episode
from grounding_nodes.errors import Complain, GroundingError
from grounding_nodes.lexicon.evidence import Evidence
from grounding_nodes.lexicon.model import Lexicon
from grounding_nodes.storage.state import ForgetWord, Revision, State

LEXICON_MODEL = "lexicon"


class Follower:
    """Keeps `evidence` equal to the journal at `revision`, whichever process writes to it."""

    def __init__(self, state: State) -> None:
        self._state = state
        self.evidence = Evidence()
        self.revision = state.revision()._replace(position=0)

    def catch_up(self, complain: Complain) -> bool:
        """Take in what is new, or start again after an undo. Return whether anything changed."""
        latest = self._state.revision()
        if latest == self.revision:
            return False
        if not latest.continues(self.revision):
            self.evidence, self.revision = Evidence(), latest._replace(position=0)
        for position, event in self._state.events(self.revision.position, latest.position):
            if isinstance(event, Episode):
                self.evidence.add(event, complain)
            elif isinstance(event, ForgetWord):
                self.evidence.forget_word(event.word)
            else:
                self.evidence.forget_group(event.group)
            # Kept at each step, so that a fault in reading on cannot get an event counted twice.
            self.revision = Revision(latest.identity, latest.edition, position)
        self.revision = latest
        return True

    def lexicon(self, complain: Complain) -> Lexicon:
        """The lexicon of the evidence in hand: the saved one, or else fitted and saved."""
        saved = saved_lexicon(self._state)
        if saved and saved[1] == self.revision:
            return saved[0]
        if not self.revision.position:
            return Lexicon.empty()
        # Imported late: fitting needs libraries that using a saved lexicon does not.
        from grounding_nodes.lexicon.fitting import fit

        lexicon = fit(self.evidence.snapshot())
        try:
            self._state.save_model(LEXICON_MODEL, lexicon.to_bytes(), self.revision)
        except GroundingError as fault:
            if self._state.writable:
                complain(str(fault))
        return lexicon


def saved_lexicon(state: State) -> tuple[Lexicon, Revision] | None:
    """The lexicon last saved, however old, unless it is damaged or of another release."""
    if saved := state.load_model(LEXICON_MODEL):
        with suppress(GroundingError):
            return Lexicon.from_bytes(saved[0]), saved[1]
    return None


def current_lexicon(state: State, complain: Complain) -> Lexicon:
    """The lexicon of all that the state holds now."""
    saved = saved_lexicon(state)
    if saved and saved[1] == state.revision():
        return saved[0]
    follower = Follower(state)
    follower.catch_up(complain)
    return follower.lexicon(complain)
