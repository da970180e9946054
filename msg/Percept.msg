# One object, as the sensors see it.
string object_id
string label  # A detector's class or name for it, if any.
float32 attention  # How likely the operator is to be speaking of it. 0: not known.
SensorGroup[] groups
string anchor_frame  # Where RViz labels it: a frame and x, y, z. Both may be empty.
float32[] anchor
