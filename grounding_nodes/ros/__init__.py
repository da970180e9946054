"""Thin nodes, and the conversions of their messages. Only this folder imports rclpy."""
