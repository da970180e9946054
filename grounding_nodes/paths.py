"""Paths as users type them."""

from pathlib import Path


def user_path(typed: Path | str) -> Path:
    """With its ~ expanded: a shell leaves that of `state:=~/robot` or `--state=~/robot` alone."""
    try:
        return Path(typed).expanduser()
    except RuntimeError:  # there is no such user
        return Path(typed)
