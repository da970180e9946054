"""Reads the manual's code blocks and tables."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = ["README.md", *sorted(f"docs/{page.name}" for page in ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def table(page, column):
    """The rows of the first table that has this column, without their backticks."""
    for text in re.findall(r"(?:^\|.*\n)+", (ROOT / page).read_text(), re.MULTILINE):
        header, _, *rows = (
            [cell.strip().replace("`", "") for cell in line.split("|")[1:-1]]
            for line in text.splitlines()
        )
        if column in header:
            return [dict(zip(header, row, strict=True)) for row in rows]
    raise LookupError(f"{page} has no table with the column {column!r}")
