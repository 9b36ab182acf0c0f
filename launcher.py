"""The `descent-lab` command: `streamlit run app.py` from any folder, with Streamlit's flags passed on."""

import sys
from pathlib import Path

from streamlit.web import cli


def main() -> None:
    cli.main(["run", str(Path(__file__).with_name("app.py")), *sys.argv[1:]], prog_name="descent-lab")
