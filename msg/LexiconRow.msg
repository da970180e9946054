# What is known of one word in one sensor group.
string word
string group
uint32 count
float64 mutual_information
float64 p_value
bool grounded
float64 alpha
float64 beta
string reason
