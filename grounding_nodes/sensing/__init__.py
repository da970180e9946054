"""Sensor messages in, tracked objects with sensor groups out. Nothing here imports ROS."""
