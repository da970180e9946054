# A clause that gave no statement.
string text
string reason
string[] alternatives  # What the operator may have meant.
