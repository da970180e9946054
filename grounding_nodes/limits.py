"""Limits on input, each well above real use. docs/limits.md lists them for users."""

UTTERANCE_CHARACTERS = 10_000
NAME_CHARACTERS = 200
OBJECTS_IN_SCENE = 1_000
GROUPS = 64
GROUP_WIDTH = 4_096
VOCABULARY = 50_000
NESTING = 32
YAML_BYTES = 2_000_000
YAML_ALIASES = 1_000
BACKLOG = 5_000
"""Utterances that may wait in a node. Talk so fast that more would wait is refused."""
