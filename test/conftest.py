import os
import sysconfig
from importlib.util import find_spec

import pytest
from hypothesis import HealthCheck, settings

from grounding_nodes.ros.network import isolate

# On Linux x86-64 the ROS wheels exist, so there a node test that cannot run is a failure.
if sysconfig.get_platform() != "linux-x86_64" and not find_spec("rclpy"):
    collect_ignore = ["ros"]

isolate()
os.environ["ROS_PYTHON_CHECK_FIELDS"] = "1"
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def _own_ros_home(tmp_path_factory):
    """No test may touch the default state of whoever runs it."""
    os.environ["ROS_HOME"] = str(tmp_path_factory.mktemp("ros_home"))
