import pytest

from test.lexicon.worlds import learn, room


@pytest.fixture(scope="session")
def taught():
    """A lexicon of four colours and two sizes."""
    return learn(room(400))
