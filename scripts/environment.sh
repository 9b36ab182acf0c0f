# Sourced with a requirements file: makes .venv, installs that file if it has changed, and activates it.
oldest_python=$(< "$(dirname "${BASH_SOURCE[0]}")/../.python-version")

is_new_enough() {
  "$1" -c "import sys; sys.exit(sys.version_info < (${oldest_python/./, }))" 2> /dev/null
}

# Windows keeps a virtual environment's programs in Scripts.
venv_programs() { if [ -d .venv/Scripts ]; then echo .venv/Scripts; else echo .venv/bin; fi; }

venv_works() {
  local programs
  programs=$(venv_programs)
  [ -f "$programs/activate" ] && is_new_enough "$programs/python"
}

find_python() {
  local candidates=(python3 python "python$oldest_python" python3.15 py) candidate
  [ -z "${PYTHON:-}" ] || candidates=("$PYTHON")
  for candidate in "${candidates[@]}"; do
    if is_new_enough "$candidate"; then echo "$candidate"; return; fi
  done
  local found
  found=$("${candidates[0]}" --version 2>&1) || found="not found"
  echo "Descent Lab needs Python $oldest_python or later, but ${candidates[0]} is $found." >&2
  echo "Install a newer one from python.org, or name one that you have: PYTHON=/path/to/python $0" >&2
  return 1
}

# An environment left by too old a Python, or by a set-up that stopped halfway, is made again.
if ! venv_works; then
  python=$(find_python)
  "$python" -m venv --clear .venv
fi
source "$(venv_programs)/activate"
installed=".venv/installed-$1"
if ! cat requirements*.txt | cmp -s - "$installed"; then
  python -m pip install --quiet --disable-pip-version-check -r "$1"
  cat requirements*.txt > "$installed"
fi
