# Every object in view. A zero stamp means "now".
std_msgs/Header header
Percept[] percepts
