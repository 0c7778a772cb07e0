#!/bin/bash -e
# The wheel installs into a new virtual environment, and serves a project as a build requirement.
. "$(dirname "$0")/common.bash"

# Debian's wheels of setuptools and wheel stand in for an index.
export PIP_NO_INDEX=1 PIP_FIND_LINKS="$packages /usr/share/python-wheels" PIP_NO_CACHE_DIR=1 PIP_CONFIG_FILE=/dev/null
/usr/bin/python3 -m venv env

write toy/pyproject.toml '[build-system]' 'requires = ["setuptools", "wheel", "buildprobe"]' \
  'build-backend = "setuptools.build_meta"'
write toy/setup.py <<'EOF'
import subprocess
from setuptools import setup

subprocess.run(["buildprobe", "run", "--profile", "small.toml", "-o", "toy"], check=True)
subprocess.run(["cmake", "-S", ".", "-B", "found"], check=True)
setup(name="toy", version="1", packages=["toy"], package_data={"toy": ["config.h"]})
EOF
write toy/CMakeLists.txt 'cmake_minimum_required(VERSION 3.20)' 'project(toy NONE)' 'find_package(buildprobe REQUIRED)'
cp small.toml toy
exits 0 env/bin/pip install ./toy
contains env/lib/python3*/site-packages/toy/config.h 'USE_PLAIN 1'
absent env/bin/buildprobe

find env ! -type d | sort >before
exits 0 env/bin/pip install buildprobe
exits 0 env/bin/buildprobe run --profile small.toml --require-verified -o out
contains out/config.h 'USE_PLAIN 1'
exits 0 env/bin/pip uninstall -y buildprobe
find env ! -type d | sort | diff before -

# pip picks each wheel for its own platforms only. Unpacking checks every file against RECORD.
for platform in manylinux_2_17_aarch64 manylinux2014_aarch64 musllinux_1_1_aarch64 musllinux_1_1_x86_64; do
  exits 0 env/bin/pip download --only-binary :all: --platform $platform -d $platform buildprobe
  exits 0 /usr/bin/python3 -m wheel unpack -d $platform $platform/*.whl
  exits 0 file $platform/*/*.data/scripts/buildprobe
  if [[ $platform == *aarch64 ]]; then machine='ARM aarch64'; else machine=x86-64; fi
  contains "$stdout" ", $machine," 'statically linked'
done
exits 1 env/bin/pip download --only-binary :all: --platform macosx_11_0_arm64 buildprobe
