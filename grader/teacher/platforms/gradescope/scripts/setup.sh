#!/usr/bin/env bash
# Installs the grader in a virtual environment. Gradescope needs the system's python3 left as it is.
set -euo pipefail
cd "$(dirname "$0")"
# Gradescope may run a copy of this script from /autograder, above the unpacked zip.
[ -f settings.json ] || cd source

apt_install() {
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$@"
}

# Ubuntu 22.04's own python3.11 is a release candidate, and will not do.
is_suitable() {
    "$1" -I -c 'import ensurepip, sys
sys.exit(sys.version_info < (3, 11) or sys.version_info.releaselevel != "final")' 2>/dev/null
}

# From conda-forge, through conda's own library, which runs on Python 3.10.
install_python() {
    python3 -I -c 'import ensurepip' 2>/dev/null || apt_install python3-venv ca-certificates
    python3 -I -m venv installer
    installer/bin/python -I -m pip install --no-cache-dir py-rattler==0.30.0
    RATTLER_CACHE_DIR="$PWD/installer/cache" installer/bin/python -I - "$PWD/python" <<'PYTHON'
import asyncio, sys
from rattler import VirtualPackage, install, solve

async def main():
    wanted = ["python 3.13.* *_cp313"]
    packages = await solve(["conda-forge"], wanted, virtual_packages=VirtualPackage.detect())
    await install(packages, sys.argv[1], show_progress=False)

asyncio.run(main())
PYTHON
    rm -rf installer
}

for python in python3 python3.13 python3.12 python3.11 "$PWD/python/bin/python3"; do
    is_suitable "$python" && break
done
is_suitable "$python" || install_python

"$python" -I -m venv --clear venv
venv/bin/python -I -m pip install --no-cache-dir ./*.whl

# It keeps submissions off the network; without it, each run would have to fetch WebAssembly.
venv/bin/python -I -c 'import ctypes; ctypes.CDLL("libseccomp.so.2")' 2>/dev/null ||
    apt_install libseccomp2
