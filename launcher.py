"""The `descent-lab` command: `streamlit run app.py` from any folder, with Streamlit's flags passed on.

`descent-lab publish FOLDER` writes the static site instead.
"""

import sys
from pathlib import Path

HERE = Path(__file__).parent


def main() -> None:
    if sys.argv[1:2] == ["publish"]:
        # As Streamlit does for the app, so that `engine` and `lab` are found inside the wheel too.
        sys.path.insert(0, str(HERE))
        from publishing import command

        sys.exit(command.main(sys.argv[2:]))

    from streamlit.web import cli

    cli.main(["run", str(HERE / "app.py"), *sys.argv[1:]], prog_name="descent-lab")


if __name__ == "__main__":
    main()
