"""What import-linter cannot see: `lab` without Streamlit, and Streamlit's internals in one module."""

import ast
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
# The public class of a container, which has no shorter name.
PUBLIC = {"streamlit", "streamlit.delta_generator"}
PROGRAM = """
import importlib, pathlib, sys

sys.modules["streamlit"] = sys.modules["starlette"] = None
for file in pathlib.Path("lab").rglob("*.py"):
    importlib.import_module(".".join(file.with_suffix("").parts).removesuffix(".__init__"))

from engine import Experiment, Settings, Upload
from engine.stored import links, saved
from lab import address, edits
from lab.exports import sheets
from engine.experiment import digest_of
from lab.files import UploadedFile
from lab.player import single_run
from lab.report.page import Wishes, report
from lab.session import Session

content = b"x,y\\n" + b"".join(b"%d,%d\\n" % (x, 2 * x + 1) for x in range(30))
session, source = Session(language="ko"), Upload("rows.csv", digest_of(content), ("y",), "regression")
session.files.hold({source.digest: UploadedFile(source.file, content)})
opened = address.experiment(session, links.to_query(Experiment(source, Settings())))
experiment = edits.of_settings(session, opened, steps=80).target
page = session.finish(report([experiment], single_run.show(session, experiment), Wishes(notes="a<b")))
assert b"a&lt;b" in page and b'lang="ko"' in page
assert len(session.finish(sheets.history(session.run(experiment))).splitlines()) > 80
packed = session.finish(saved.packing(saved.Saved([experiment], {source.digest: content})))
assert list(saved.unpack(packed).experiments) == [experiment]
assert not [name for name in sys.modules if name.partition(".")[0] == "ui"]
print(round(session.run(experiment).predict({"x": [10]})[0]))
"""


def nodes():
    for file in (ROOT / "app.py", *(ROOT / "ui").rglob("*.py"), *(ROOT / "pages").rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            yield file.relative_to(ROOT).as_posix(), node


def test_every_module_of_lab_imports_and_an_upload_reaches_its_report_without_streamlit():
    done = subprocess.run([sys.executable, "-c", PROGRAM], cwd=ROOT, capture_output=True)
    assert done.stdout.split() == [b"21"], done.stderr.decode()


def test_only_the_adapter_reaches_into_streamlit():
    reaching = set()
    for file, node in nodes():
        modules = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        if isinstance(node, ast.ImportFrom):
            modules = [f"streamlit.{node.names[0].name}" if node.module == "streamlit" else node.module or ""]
        if isinstance(node, ast.Attribute) and ast.unparse(node).startswith(("st._", "st.runtime", "st.web")):
            reaching.add(file)
        if any(module.startswith("streamlit") and module not in PUBLIC for module in modules):
            reaching.add(file)
    assert reaching == {"ui/internals.py"}


def test_no_download_goes_through_streamlit_which_would_keep_it_at_an_address():
    assert [file for file, node in nodes() if getattr(node, "attr", "") == "download_button"] == []
