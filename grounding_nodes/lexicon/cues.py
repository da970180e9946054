"""The few function words that are known beforehand, folded as `words.split` folds them.

They cover English, German, Dutch, French, Spanish, Italian and Portuguese, with negation in a few
more. In any other language every word counts as said of the referent. No cue carries a meaning.
"""


def _cues(text: str) -> frozenset[str]:
    return frozenset(text.split())


NEGATIONS = _cues(
    "not no non nor neither never without isnt arent wasnt aint doesnt dont"
    " nicht kein keine keiner keines keinen keinem weder ohne niet geen zonder"
    " pas sans ni senza não nem inte ikke nie не нет"
)

RELATIONS = _cues(
    "near nearby behind beside besides by next under underneath beneath below above between"
    " opposite against around beyond past than unlike"
    " neben hinter unter über zwischen vor bei beim naast achter tussen"
    " près derrière devant sous côté entre cerca detrás delante debajo encima junto"
    " vicino dietro davanti sotto sopra accanto perto atrás"
)
"""What follows one of these is said of a landmark."""

BEARINGS = _cues("facing toward towards")
"""Relations only before an article: "facing north" is said of the referent."""

SIDES = _cues(
    "left right front top back close closest nearest far away ahead north south east west"
)
LINKS = _cues("of to from")
"""A side followed by a link is a relation too: "left of the fern"."""

RESUMPTIONS = _cues(
    "but is its are looks rather instead"
    " aber sondern ist sind maar mais est pero sino es ma è mas é"
)
"""After one of these the speaker is back at the referent: "the one near the fern is red"."""

ARTICLES = _cues(
    "the a an this that der die das den dem ein eine einen einem het een"
    " le la les un une el los las una il lo uno um uma"
)

MORE = _cues("more most mehr meer meest plus más più")
LESS = _cues("less least weniger minder moins menos meno")

DEGREE_ENDINGS = ("iest", "esten", "este", "sten", "est", "ier", "ere", "ste", "er")
"""Comparatives and superlatives of English, German and Dutch, longest first."""

FUNCTION_WORDS = (
    NEGATIONS
    | LINKS
    | RESUMPTIONS
    | ARTICLES
    | MORE
    | LESS
    | _cues("one ones it and or which thats with in on at please und en et y")
)
"""These may be in a phrase without having been taught, and are no part of a name."""
