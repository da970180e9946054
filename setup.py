"""Adds the generated ROS interfaces to a pip build. Metadata is in pyproject.toml."""

import os
import shutil
import subprocess
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

from setuptools import Command, Distribution, setup
from setuptools.command.build import build

SOURCE = Path(__file__).parent.resolve()
ROS_WHEELS_EXIST = sysconfig.get_platform() == "linux-x86_64"


def generate_interfaces(work: Path) -> Path:
    """Run the CMake project against the ROS wheels, and return the prefix it installed into."""
    # Under build isolation the wheels are not in sys.prefix.
    site_packages = Path(find_spec("ament_package").origin).parents[1]
    ros = site_packages.parents[2]
    environment = os.environ | {
        "AMENT_PREFIX_PATH": str(ros),
        "CMAKE_PREFIX_PATH": str(ros),
        "PATH": f"{ros / 'bin'}{os.pathsep}{os.environ['PATH']}",
    }
    source, binaries, prefix = work / "source", work / "build", work / "install"
    shutil.rmtree(work, ignore_errors=True)
    # A copy, because CMake refuses headers from a virtual environment inside the source tree.
    for folder in ("msg", "srv"):
        shutil.copytree(SOURCE / folder, source / folder)
    for file in ("CMakeLists.txt", "package.xml"):
        shutil.copy(SOURCE / file, source)
    options = {
        "BUILD_TESTING": "OFF",
        "CMAKE_BUILD_TYPE": "MinSizeRel",
        "CMAKE_INSTALL_PREFIX": prefix,
        "GROUNDING_INTERFACES_ONLY": "ON",
        "Python3_EXECUTABLE": sys.executable,
    }
    for arguments in (
        ["-S", source, "-B", binaries, *(f"-D{name}={value}" for name, value in options.items())],
        ["--build", binaries, "--parallel", str(os.cpu_count())],
        ["--install", binaries, "--strip"],
    ):
        subprocess.run(["cmake", *arguments], env=environment, check=True)
    return prefix


class BuildInterfaces(Command):
    """Ships the Python package `grounding`, its libraries and its entry in the ament index."""

    def initialize_options(self) -> None:
        self.build_temp = None

    def finalize_options(self) -> None:
        self.set_undefined_options("build", ("build_temp", "build_temp"))

    def run(self) -> None:
        prefix = generate_interfaces(Path(self.build_temp).resolve() / "interfaces")
        # As data they land beside the ROS wheels' own files, in editable installs too.
        patterns = (
            "lib/*.so",
            "lib/python*/site-packages/grounding/**/*.py",
            "lib/python*/site-packages/grounding/*.so",
            "share/ament_index/resource_index/rosidl_interfaces/*",
            "share/grounding/msg/*",
            "share/grounding/srv/*",
        )
        self.distribution.data_files += [
            (str(file.parent.relative_to(prefix)), [os.path.relpath(file, SOURCE)])
            for pattern in patterns
            for file in prefix.glob(pattern)
        ]


class Build(build):
    sub_commands = (*build.sub_commands, ("build_interfaces", lambda _: ROS_WHEELS_EXIST))


class PlatformDistribution(Distribution):
    def has_ext_modules(self) -> bool:
        return ROS_WHEELS_EXIST

    def has_data(self) -> bool:
        """Editable installs ask this, where others ask `has_data_files`."""
        return True


setup(
    cmdclass={"build": Build, "build_interfaces": BuildInterfaces},
    distclass=PlatformDistribution,
    data_files=[("share/ament_index/resource_index/packages", ["resource/grounding"])],
)
