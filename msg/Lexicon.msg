std_msgs/Header header
uint32 episodes  # How many utterances these rows rest on. All of them are safely stored.
LexiconRow[] rows
