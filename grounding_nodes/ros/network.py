"""How far DDS reaches. By itself it would find, and obey, every machine on the subnet."""

from __future__ import annotations

import os
import random

_RANGE = "ROS_AUTOMATIC_DISCOVERY_RANGE"
_WIDENING = (
    "CYCLONEDDS_URI",
    "FASTDDS_DEFAULT_PROFILES_FILE",
    "FASTRTPS_DEFAULT_PROFILES_FILE",
    "ROS_DISCOVERY_SERVER",
    "ROS_STATIC_PEERS",
)
DOMAINS = range(1, 102)
"""Those whose ports are safe on every Linux, less the default domain."""


def stay_local_by_default(network: bool) -> None:
    """Keep to this machine, unless asked not to or a sourced ROS 2 has its own settings."""
    if network:
        os.environ[_RANGE] = "SUBNET"
    elif "ROS_DISTRO" not in os.environ:
        os.environ.setdefault(_RANGE, "LOCALHOST")


def isolate() -> None:
    """Keep this process and its children to this machine, in a domain other than the user's."""
    for variable in _WIDENING:
        os.environ.pop(variable, None)
    os.environ[_RANGE] = "LOCALHOST"
    if os.environ.get("ROS_DISTRO") == "humble":
        os.environ["ROS_LOCALHOST_ONLY"] = "1"
    others = [str(domain) for domain in DOMAINS if str(domain) != os.environ.get("ROS_DOMAIN_ID")]
    os.environ["ROS_DOMAIN_ID"] = random.SystemRandom().choice(others)
