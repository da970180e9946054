"""A simulated room and its operator, for the demo and for tests."""

from pathlib import Path

WORLD_FILE = Path(__file__).with_name("world.yaml")
SENSORS_FILE = Path(__file__).with_name("sensors.yaml")
LESSONS = 200
