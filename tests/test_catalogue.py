"""Every sentence exists in every language, with the same blanks to fill."""

import ast
import fnmatch
import re
import string
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import Dense, Settings
from engine.checking import choices
from engine.data.builtin import STARTING_SETTINGS
from engine.messages import Message, format_number, sentences
from engine.races import LINEUPS
from engine.stored import links
from lab.address import PAGES
from lab.presentation import HIDEABLE, LANGUAGES

ROOT = Path(__file__).parent.parent
ENGLISH = sentences("en")
TOPICS = "|".join({code.partition(".")[0] for code in ENGLISH})
CODE = re.compile(rf"({TOPICS})(\.[\w*]+)+(?<!\.csv)(?<!\.json)")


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


class Source:
    """The codes that one file can build. A part that only running it would tell is a *."""

    def __init__(self, text):
        self.nodes = list(ast.walk(ast.parse(text)))
        self.parents = {child: node for node in self.nodes for child in ast.iter_child_nodes(node)}

    def codes(self):
        first_arguments = [node.args[0] for node in self.nodes if isinstance(node, ast.Call) and node.args]
        built = [node for node in self.nodes if isinstance(node, ast.JoinedStr)]
        texts = {text for node in (*first_arguments, *built) for text in self.values(node)}
        return {text for text in texts if CODE.fullmatch(text)}

    def values(self, node, depth=4):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            return [node.value]
        if isinstance(node, ast.IfExp):
            either = self.values(node.body, depth) + self.values(node.orelse, depth)
            return ["*"] if "*" in either else either
        if isinstance(node, ast.FormattedValue):
            return self.values(node.value, depth)
        if isinstance(node, ast.JoinedStr):
            return [
                "".join(parts) for parts in product(*(set(self.values(part, depth)) for part in node.values))
            ]
        if isinstance(node, ast.Name) and depth and (bound := self.bindings(node)):
            return [text for value in bound for text in self.values(value, depth - 1)]
        return ["*"]

    def bindings(self, name):
        """What the name stands for: a loop's items, a function's arguments in this file, or what is assigned."""
        scope = name
        while scope := self.parents.get(scope):
            for loop in [scope] if isinstance(scope, ast.For) else getattr(scope, "generators", []):
                if name.id in [getattr(part, "id", None) for part in ast.walk(loop.target)]:
                    lists = self.bindings(loop.iter) if self.is_constant(loop.iter) else [loop.iter]
                    is_plain = isinstance(loop.target, ast.Name)
                    return [item for one in lists for item in getattr(one, "elts", [])] if is_plain else []
            if isinstance(scope, ast.FunctionDef):
                parameters = [
                    one.arg for one in (*scope.args.posonlyargs, *scope.args.args) if one.arg != "self"
                ]
                if name.id in parameters:
                    return self.arguments(scope.name, parameters.index(name.id))
            if isinstance(scope, ast.FunctionDef | ast.Module):
                inside = ast.walk(scope) if isinstance(scope, ast.FunctionDef) else scope.body
                assignments = [node for node in inside if isinstance(node, ast.Assign | ast.AugAssign)]
                if found := [node for node in assignments if re.match(rf"{name.id} \+?=", ast.unparse(node))]:
                    return (
                        [node.value for node in found]
                        if all(type(node) is ast.Assign for node in found)
                        else []
                    )
        return []

    def arguments(self, function, place):
        calls = [node for node in self.nodes if isinstance(node, ast.Call) and len(node.args) > place]
        return [
            call.args[place] for call in calls if ast.unparse(call.func) in (function, f"self.{function}")
        ]

    @staticmethod
    def is_constant(node):
        return isinstance(node, ast.Name) and node.id.isupper()


def missing_from(text):
    return sorted(code for code in Source(text).codes() if not fnmatch.filter(ENGLISH, code))


def test_every_code_in_the_source_is_in_the_catalogue():
    files = [file for folder in ("engine", "lab", "ui", "pages") for file in (ROOT / folder).rglob("*.py")]
    assert [
        (file.name, code) for file in files for code in missing_from(file.read_text(encoding="utf-8"))
    ] == []


@pytest.mark.parametrize(
    ("text", "missing"),
    [
        ('t("ui.job.gone" if x else "ui.job.stop")', "ui.job.gone"),
        ('[t(f"ui.job.{name}") for name in ("stop", "gone")]', "ui.job.gone"),
        ('def words(key): return t(f"ui.job.{key}")\nwords("stop"), words("gone")', "ui.job.gone"),
        ('t(f"ui.gone.{run.kind}"), t(f"ui.job.{run.kind}")', "ui.gone.*"),
    ],
)
def test_the_check_sees_a_code_that_is_put_together(text, missing):
    assert missing_from(text) == [missing]


def test_every_member_of_a_list_has_its_words():
    """These codes are built from values that the source does not spell out beside them."""
    wanted = [
        f"datasets.{name}.{part}" for name in STARTING_SETTINGS for part in ("name", "teaches", "credit")
    ]
    wanted += [f"ui.field.{name}" for name in links.SETTINGS]
    wanted += [f"ui.choice.{name}.{value}" for name in links.SETTINGS for value in choices(Settings, name)]
    wanted += [f"ui.choice.activation.{value}" for value in choices(Dense, "activation")]
    wanted += [f"ui.page.{name}" for name in PAGES] + [f"sharing.control.{name}" for name in HIDEABLE]
    wanted += [f"compare.lineup.{name}.{part}" for name in LINEUPS for part in ("name", "about")]
    assert [code for code in wanted if code not in ENGLISH] == []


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


def test_no_korean_particle_is_fixed_after_a_number_that_may_change():
    """Which particle is right depends on how the number is read. A percentage always ends alike."""
    fixed = re.compile(r"(?<!%)\}(을|를|이|가|은|는|와|과|로|으로)(?![가-힣(])")
    assert [code for code, sentence in sentences("ko").items() if fixed.search(sentence)] == []
