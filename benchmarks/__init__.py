"""Speed, each figure beside its peer. `make bench` runs them all."""
