# Everything here happens in .venv, which holds its own ROS 2. A sourced one must not leak in.
unexport AMENT_PREFIX_PATH CMAKE_PREFIX_PATH COLCON_PREFIX_PATH LD_LIBRARY_PATH PYTHONPATH
unexport RMW_IMPLEMENTATION ROS_DISTRO _ROS_WHEELS_BOOTSTRAP_COMPLETE

PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
INTERFACES := CMakeLists.txt package.xml $(wildcard msg/*.msg srv/*.srv)

.PHONY: all demo test bench lock clean

all: .venv/installed

demo: all
	@$(BIN)/grounding demo

test: all
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest

bench: all
	@$(BIN)/python -m benchmarks --scale 1 10

# Needs uv, and Python 3.11 or later. It locks what the package needs to build, run and be tested.
BUILD_REQUIRES := tomllib.load(open("pyproject.toml", "rb"))["build-system"]["requires"]
lock:
	$(PYTHON) -c 'import tomllib; print(*$(BUILD_REQUIRES), sep="\n")' | \
	  uv pip compile --quiet --universal --python-version 3.10 --generate-hashes --no-header \
	  --no-annotate --all-extras pyproject.toml - --output-file requirements/lock.txt

clean:
	rm -rf .venv build dist

.venv/dependencies: requirements/lock.txt
	@echo "Setting up .venv, which takes a few minutes the first time."
	$(PYTHON) -m venv .venv
	$(PIP) --no-deps --require-hashes -r requirements/lock.txt
	@touch $@

.venv/installed: .venv/dependencies pyproject.toml setup.py $(INTERFACES)
	$(PIP) --no-deps --no-build-isolation --editable .
	@touch $@
