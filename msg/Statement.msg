# One observation by the operator, which a tracker can fuse like a sensor reading.
string id
string certainty  # "know" or "think".
string target  # One of the world's targets, "any", or empty when only described.
string description  # The describing words, such as "red".
string object_id  # The tracked object that the description singles out, or empty.
string[] candidates  # The tracked objects that the description fits.
bool positive
string action  # Empty, "moving" or "stopped".
string modifier  # Empty, a speed or a compass heading.
string relation  # Empty, "inside", "near", "behind" and so on.
string landmark
float32 confidence  # The probability that this is what was meant.
string text  # The canonical sentence, which parses back to this statement.
