# The answer to one utterance or correction, stamped with the time at which it was said.
std_msgs/Header header
string text
string speaker
Statement[] statements
Rejection[] rejected
string[] withdrawn  # Ids of earlier statements that no longer hold.
string reply  # As on the `reply` topic.
string[] tokens  # How the text was read: its tokens, and the label of each.
string[] labels
