#!/bin/sh
# Installs, upgrades or uninstalls ave-desktop on Linux and macOS; --help lists the options.
# This only finds uv and a Python, in a temporary folder. install.py does the rest.
set -eu

here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 130' HUP INT TERM

has_python() {
    # Without Apple's developer tools, macOS's python3 only offers to download them.
    [ "$(uname)" != Darwin ] || xcode-select -p >/dev/null 2>&1 || return 1
    python3 -c "import sys; sys.exit(sys.version_info < (3, $1))" 2>/dev/null
}

uv_from_pip() {
    has_python 8 || return 1
    python=python3
    if ! python3 -m pip --version; then
        python3 -m venv "$scratch/pip" || return 1
        python=$scratch/pip/bin/python
    fi
    "$python" -m pip install --no-cache-dir --only-binary :all: --target "$scratch/uv" "uv==$version"
}

uv_from_its_makers() {
    address=https://astral.sh/uv/$version/install.sh
    curl -fsSL -o "$scratch/uv.sh" "$address" || wget -q -O "$scratch/uv.sh" "$address" || return 1
    UV_UNMANAGED_INSTALL=$scratch/uv/bin sh "$scratch/uv.sh"
}

find_python() {
    UV_PYTHON_INSTALL_DIR=$scratch/python "$uv" --no-cache python find --system --no-project '>=3.15'
}

case ${1:-} in uninstall | -h | --help)
    if has_python 15; then
        python3 -B -E "$here/install.py" "$@"
        exit
    fi
    ;;
esac

echo "Getting uv, which fetches Python and the packages." >&2
version=$(sed -n 's/^uv==\([0-9.]*\).*/\1/p' "$here/constraints.txt")
if { uv_from_pip || uv_from_its_makers; } >"$scratch/log" 2>&1; then
    uv=$scratch/uv/bin/uv
elif ! uv=$(command -v uv); then
    tail -n 8 "$scratch/log" >&2
    echo "uv could not be downloaded. Check the connection, or install uv, and run this again." >&2
    exit 1
fi

if ! python=$(find_python 2>/dev/null); then
    UV_PYTHON_INSTALL_DIR=$scratch/python "$uv" --no-cache python install --no-bin 3.15 || {
        echo "Python could not be downloaded. Check the connection, or install Python 3.15, and run this again." >&2
        exit 1
    }
    python=$(find_python)
fi
"$python" -B -E "$here/install.py" --uv "$uv" "$@"
