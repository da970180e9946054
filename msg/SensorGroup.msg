# Values that belong together, such as the three of a colour. NaN marks a missing value.
string name
float32[] values
float32[] periods  # Empty, or each value's period: 6.2832 for radians, 0 if it does not wrap.
