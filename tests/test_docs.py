import re
from dataclasses import fields
from pathlib import Path

import pytest

import engine

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]


def text_of(page):
    return page.read_text(encoding="utf-8")


def examples_in(page):
    return re.findall(r"```python\n(.*?)```", text_of(page), re.S)


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", text_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", list(filter(examples_in, PAGES)), ids=lambda page: page.name)
def test_the_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in examples_in(page):
        if "import torch" in example:
            pytest.importorskip("torch")
        exec(example, names)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_its_heading(page):
    broken = []
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_in(target)):
            broken.append((path, anchor))
    assert broken == []


@pytest.mark.parametrize(("kind", "page"), [(engine.Settings, "python.md"), (engine.ReadOptions, "files.md")])
def test_every_field_is_documented(kind, page):
    manual = text_of(DOCS / page)
    assert [one.name for one in fields(kind) if f"`{one.name}`" not in manual] == []
