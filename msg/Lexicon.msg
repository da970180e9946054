# What every word means so far: the rows of `grounding lexicon`.
uint32 episodes  # How many utterances these rows rest on. All of them are safely stored.
LexiconRow[] rows
