"""The two ways in which bad input is reported: refused whole, or skipped in part."""

from collections.abc import Callable

USER_ERROR_STATUS = 2
"""The exit status after a `GroundingError`. Starting the program again would not help."""


class GroundingError(Exception):
    """A fault that the user can mend. Its message is one sentence that names the cause."""


Complain = Callable[[str], None]
"""Is told why a part of the input was skipped. The same kind of fault gives the same sentence."""


def refuse(reason: str) -> None:
    """The `Complain` of callers that would rather stop than skip."""
    raise GroundingError(reason)
