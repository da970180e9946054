"""Talk to a robot as one more sensor: learn what words mean, and turn speech into statements."""

__version__ = "0.1.0"
