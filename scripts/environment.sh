# Sourced by start and test: makes .venv, and installs a requirements file when it has changed.

cd "$(dirname "$0")/.."

new_enough() { "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; }

venv_python() {
  local venv="${1:-.venv}"
  if [ -d "$venv/Scripts" ]; then echo "$venv/Scripts/python"; else echo "$venv/bin/python"; fi
}

install() {
  if ! "$(venv_python)" -m pip --version >/dev/null 2>&1; then
    for candidate in python3 python3.13 python3.12 python3.11 python none; do
      new_enough "$candidate" && break
    done
    if [ "$candidate" = none ]; then
      echo "Stepmine needs Python 3.11 or later: https://www.python.org/downloads/" >&2
      exit 1
    fi
    "$candidate" -m venv --clear .venv
  fi
  python="$(venv_python)"
  if ! cmp -s "$1" ".venv/$1"; then
    echo "Installing $1 into .venv; the first time takes a minute or two."
    "$python" -m pip install --quiet --disable-pip-version-check -r "$1"
    cp "$1" ".venv/$1"
  fi
}
