# What an operator said. A zero stamp means "now".
std_msgs/Header header
string text
string speaker
string referent_id  # The object pointed at, or empty.
