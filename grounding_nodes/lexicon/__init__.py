"""Episodes in, word meanings out. docs/word-grounding.md explains the method."""
