# Sourced with a requirements file: makes .venv, installs that file if it has changed, and activates it.
[ -d .venv ] || "${PYTHON:-python3}" -m venv .venv
source .venv/bin/activate
installed=".venv/installed-$1"
if ! cat requirements*.txt | cmp -s - "$installed"; then
  python -m pip install --quiet --disable-pip-version-check -r "$1"
  cat requirements*.txt > "$installed"
fi
