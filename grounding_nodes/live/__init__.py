"""What the nodes do, without ROS, so that a recording is learned as the live run was."""
