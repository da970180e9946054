"""The `grounding` command."""
