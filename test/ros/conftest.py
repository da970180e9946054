from contextlib import closing
from importlib.util import find_spec

import pytest

from grounding_nodes.ros.process import ros_session, spinning
from test.ros.bench import Nodes, Probe, fresh_namespace

# The ROS wheels have no `launch`.
collect_ignore = [] if find_spec("launch_ros") else ["test_launch.py"]


@pytest.fixture(scope="package")
def ros():
    with ros_session():
        yield


@pytest.fixture
def probe(ros):
    with spinning(Probe(fresh_namespace())) as probe:
        yield probe


@pytest.fixture
def nodes(probe, tmp_path):
    with closing(Nodes(tmp_path, probe.get_namespace())) as nodes:
        yield nodes
