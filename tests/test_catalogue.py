"""Every sentence exists in every language, with the same blanks to fill."""

import ast
import re
import string
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.messages import Message, format_number, sentences
from lab.presentation import LANGUAGES

ROOT = Path(__file__).parent.parent
ENGLISH = sentences("en")


def blanks(sentence):
    return {(name, spec) for _, name, spec, _ in string.Formatter().parse(sentence) if name}


@pytest.mark.parametrize("language", [code for code in LANGUAGES if code != "en"])
def test_a_translation_has_every_sentence_with_its_blanks(language):
    translated = sentences(language)
    # Only some languages have a singular of their own.
    needed = {
        code for code in ENGLISH if not (code.endswith("_one") and code.removesuffix("_one") in ENGLISH)
    }
    assert sorted(needed - translated.keys()) == []
    assert sorted(translated.keys() - ENGLISH.keys()) == []
    assert [code for code in needed if blanks(ENGLISH[code]) != blanks(translated[code])] == []


def test_every_code_in_the_source_is_in_the_catalogue():
    topics = "|".join({code.partition(".")[0] for code in ENGLISH})
    missing = []
    for file in (
        file for folder in ("engine", "lab", "ui", "pages") for file in (ROOT / folder).rglob("*.py")
    ):
        for call in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            first = call.args[0] if isinstance(call, ast.Call) and call.args else None
            code = first.value if isinstance(first, ast.Constant) and isinstance(first.value, str) else ""
            if re.fullmatch(rf"({topics})(\.\w+)+(?<!\.csv)(?<!\.json)", code) and code not in ENGLISH:
                missing.append((file.name, code))
    assert missing == []


@pytest.mark.parametrize(
    ("value", "written"),
    [
        (0.09312, "0.0931"),
        (2607.2, "2,607"),
        (999.7, "1,000"),
        (6.01e-13, "6.01e-13"),
        (1e38, "1e38"),
        (-0.0, "0"),
        (float("-inf"), "-∞"),
    ],
)
def test_numbers_are_written_one_way(value, written):
    assert format_number(value) == written


@given(st.floats(-1e300, 1e300, allow_subnormal=False))
def test_a_written_number_keeps_three_digits(value):
    assert float(format_number(value).replace(",", "")) == pytest.approx(value, rel=0.005, abs=0)


def test_only_values_are_escaped_and_braces_in_them_stay():
    sentence = Message("data.repeated_name", column="{x}").sentence("en", lambda text: f"<{text}>")
    assert sentence.startswith("Two columns are named <{x}>.")
