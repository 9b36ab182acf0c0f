"""The lesson format: what opens, and how each mistake is named."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import Dense, Experiment, InputError, Settings, Upload
from engine.data.builtin import STARTING_SETTINGS
from engine.experiment import digest_of
from engine.messages import sentences
from lab.built_in_names import Name
from lab.files import UploadedFile
from lab.lessons import contents, course, narration, reading, shows, starter, verdicts
from lab.lessons.choices import SETS
from lab.lessons.keys import ChallengeKeys, ChoiceKeys, LessonKeys, QuestionKeys, TableKeys
from lab.lessons.lesson import Challenge
from lab.lessons.measures import MEASURES, Trial, measuring
from lab.lessons.place import Place, edited, locate, neighbour
from lab.lessons.snippets import SNIPPETS, snippet
from lab.lessons.text import Span, Text
from lab.player.show import FrameRequest
from lab.session import Session

ROOT = Path(__file__).parents[3]
SAMPLE = (ROOT / "tests" / "samples" / "lesson-v1.toml").read_text(encoding="utf-8")
REFERENCE = (ROOT / "docs" / "lesson-files.md").read_text(encoding="utf-8")


def opened(session, text):
    return session.finish(course.opening(session, text.encode() if isinstance(text, str) else text))


def said(session, place, ended=True):
    return session.finish(narration.narrating(session, place, ended))


def plain(prose):
    return "\n\n".join("".join(span.text for span in spans) for spans in prose)


@pytest.mark.parametrize("saved", [SAMPLE.encode(), SAMPLE.replace("\n", "\r\n").encode("utf-8-sig")])
def test_the_version_1_sample_keeps_opening_however_it_was_saved(session, saved):
    lesson = opened(session, saved)
    assert [part.edition for part in lesson.parts] == ["fca4b155", "1519c800", "fd57e1cd"]
    first = said(session, Place(lesson, revealed=True))
    assert plain(first.intro).startswith("The table has 8 flats.\nWithout the district")
    assert str(first.verdict.heading) == "What happens: It halves it, or better."
    assert plain(first.verdict.prose).endswith("should cost 600 {a month}.")
    assert "blows up" in str(said(session, Place(lesson, 1, revealed=True)).verdict.heading)
    assert said(session, narration.disclosed(session, Place(lesson, 2))).verdict.kind == "met"
    assert [entry.heading for entry in contents.weeks(session)[1].entries][-1] == "9. Flats and their rents"


def test_the_example_of_the_reference_opens_and_the_reference_names_all_that_a_file_may(session):
    assert opened(session, re.search(r"```toml\n(.*?)```", REFERENCE, re.S)[1])
    shapes = LessonKeys, QuestionKeys, ChallengeKeys, ChoiceKeys, TableKeys
    keys = [key for shape in shapes for key in shape.model_fields]
    names = [
        *keys,
        *MEASURES,
        *SNIPPETS,
        *SETS,
        *shows.PICTURES,
        *(name for one in SETS.values() for name in one),
    ]
    assert [name for name in names if f"`{name}`" not in REFERENCE] == []


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("version = 1", "version = 2", "Update Descent Lab"),
        ("version = 1", "", "version = 1"),
        ('slug = "flats"', 'slug = "My Flats"', "**slug**: Use at most"),
        ('slug = "flats"', 'slug = "flats', "line 2"),
        ("week = 2", 'week = "two"', "**week**: This must be a whole number"),
        ("summary =", "sumary =", "Did you mean “summary”"),
        ("Does the district matter?", "{cost}", "**summary**: A title"),
        ('"squared_error"', '"os.system"', "**code**"),
        ('target = ["rent"]', "", "**settings**: Name the column"),
        ('target = ["rent"]', 'target = ["price"]', "price"),
        ("steps = 100", "steps = 0", "**settings**"),
        ("steps = 100", "stesp = 100", "Did you mean “steps”"),
        ("steps = 100", "steps = 1000000", "quick to train again"),
        ('other = { left_out = ["district"] }', "", "**part 1 › intro**: “other_cost” needs a run"),
        ('"weights"', '"regions"', "**part 1 › picture**"),
        ("{rows}", "{rows.__class__}", "**part 1 › intro**: “{rows.__class__}” is not a blank"),
        ("{rows}", "{rows:999999999}", "is not a blank"),
        ("{rows}", "{rows!r}", "is not a blank"),
        ("{rows}", "{test_cost}", "**part 1 › intro**: This run has no value for “test_cost”"),
        ("{rows}", "{clip_norm}", "has no value"),
        ("area = 50, ", "", "**part 1 › row**"),
        ("cost <= 0.5 * other_cost", "__import__('os')", "**part 1 › choice 1 › when**"),
        ("cost <= 0.5 * other_cost", "equation < 1", "**part 1 › choice 1 › when**"),
        ('text = "Very little."', "", "**part 1 › choice 2 › text**: This is missing"),
        ('choices = "curve"', "", "**part 2**: A question needs"),
        ('choices = "curve"', 'choices = "arrival"', "**part 2 › choices**"),
        ('choices = "curve"', 'choices = "test_score"', "**part 2 › choice**"),
        ('choices = "curve"', 'choices = "curve"\nlab = "good_rate"', "**part 2 › lab**"),
        ('name = "fast"', 'name = "district"', "**part 2**: The name “district” is already taken"),
        ('controls = ["learning_rate"]', 'controls = ["dropout"]', "**part 2 › controls**"),
        ("!= diverged", "!= fine", "**part 3 › goal**: Compare outcome"),
        ("cost < 0.01", "skew < 0.01", "**part 3 › goal**"),
        (
            "learning_rate = 0.001",
            "learning_rate = 0.2, steps = 50",
            "**part 3 › goal**: The challenge’s own start",
        ),
        ("steps = 50 }", "steps = 60 }", "**part 3 › solution**: It does not meet the goal. Steps: 60."),
        ("steps = 50 }", "seed = 1 }", "**part 3 › solution**: A student cannot set this"),
        ("Well done.", "x" * 2001, "at most 2,000 characters"),
        ("Well done.", "x" * reading.MAX_BYTES, "at most 2 MB"),
        ("week = 2", "week = " + "[" * 5000, "far too deeply"),
        ("week = 2", "a." * 50_000 + "a = 1", "far too deeply"),
        ("week = 2", "a. " * 50_000 + "a = 1 #" + "," * 50_000, "far too deeply"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_named_with_its_place_and_nothing_is_added(session, old, new, named):
    assert old in SAMPLE
    with pytest.raises(reading.Mistakes) as raised:
        opened(session, SAMPLE.replace(old, new, 1))
    assert any(named in str(mistake) for mistake in raised.value.found), list(map(str, raised.value.found))
    assert all(mistake.sentence("ko") for mistake in raised.value.found) and not session.lessons


def test_long_prose_and_wide_rows_are_not_taken_for_deep_keys():
    wide = ",".join(["0.5"] * 500)
    assert reading.read(SAMPLE.replace("Well done.", "It is. " * 250).replace("30,north,400", wide).encode())


def test_another_encoding_is_named():
    with pytest.raises(reading.Mistakes) as raised:
        reading.read(SAMPLE.encode("cp949"))
    assert "UTF-8" in str(raised.value.found[0])


VALUES = [
    "0",
    "-1",
    "nan",
    "1e400",
    "true",
    '""',
    '"x"',
    "[]",
    "[1]",
    '["x"]',
    "{}",
    "{ a = 1 }",
    "2020-01-01",
]
KEYED = [match.span(1) for match in re.finditer(r'^\w+ = (?!""")(.*)$', SAMPLE, re.M)]


@pytest.mark.parametrize("value", VALUES)
def test_any_value_for_any_key_opens_or_is_named(value):
    for start, end in KEYED:
        session = Session()
        try:
            lesson = opened(session, SAMPLE[:start] + value + SAMPLE[end:])
        except reading.Mistakes as mistakes:
            assert all(str(mistake) for mistake in mistakes.found) and mistakes.found
        else:
            assert contents.heading(session, lesson).partition(". ")[2]
            assert said(session, Place(lesson, revealed=True)).verdict


@given(st.text("ab*\n ![]()<>$:_`", min_size=1).filter(str.strip))
def test_text_without_bold_or_blanks_is_kept_letter_for_letter(text):
    shown = plain(Text({"en": text}).prose("ko", {}))
    assert "".join(shown.split()).replace("*", "") == "".join(text.split()).replace("*", "")


def test_a_measured_name_is_never_read_as_bold_or_as_a_blank():
    prose = Text({"en": "**{sought}** {sought}"}).prose("en", {"sought": "**{cost}**"})
    assert prose == [[Span("**{cost}**", True), Span(" **{cost}**")]]


@pytest.mark.parametrize(
    "experiment",
    [
        Experiment.starting("line").changed(steps=1, test_fraction=0, validation_fraction=0.2, patience=1),
        Experiment.starting("lab_stock"),
        Experiment.starting("iris").changed(
            steps=5, hidden=(Dense(2, norm="batch", dropout=0.5),), init="zeros"
        ),
        Experiment.starting("gapminder").changed(steps=5, log_target=True, cost="absolute", batch_size=7),
        Experiment.starting("outlier").changed(steps=9, normalization="none", cost_form="naive"),
    ],
    ids=lambda experiment: experiment.source.name,
)
def test_every_measure_of_any_run_is_a_plain_value_or_none(session, experiment):
    facts = session.finish(measuring(session, Trial(experiment), MEASURES))
    assert facts.keys() == MEASURES.keys() and {type(one) for one in facts.values()} <= {
        int,
        float,
        str,
        type(None),
        Name,
    }


def test_every_measure_of_a_goal_and_every_snippet_has_its_words():
    assert all(f"lessons.measure.{name}" in sentences("en") for name in verdicts.GOAL_MEASURES)
    for shown in map(snippet, SNIPPETS):
        source = re.sub(r"\s", "", (ROOT / shown.file).read_text(encoding="utf-8"))
        assert (
            shown.file.startswith("engine/core/") and str(shown.title) and len(shown.code.splitlines()) <= 14
        )
        assert all(re.sub(r"\s", "", line) in source for line in shown.code.splitlines())


def test_not_yet_says_which_part_of_the_goal_is_unmet(session):
    place, _ = locate(session, {"lesson": "too-slow", "part": "3", "steps": "6000"})
    checks = [(check.is_met, str(check.words)) for check in said(session, place).verdict.checks]
    assert checks[0][0] and checks[1] == (False, "Steps: 6,000. The goal is at most 5,000.")
    assert verdicts._told_apart(0.90004, 0.9, False) == ("0.90004", "0.9")


def test_a_control_for_every_layer_counts_and_other_layers_do_not(session):
    place, _ = locate(session, {"lesson": "backpropagation", "part": "3"})
    assert said(session, edited(session, place, "activation", "tanh")).verdict.kind == "met"
    for hidden in ("8:tanh", ",".join(["9:tanh"] * 6), ",".join(["8:tanh:batch"] * 6)):
        typed, _ = locate(session, place.query() | {"hidden": hidden})
        assert said(session, typed).verdict is None


def test_a_links_bad_threshold_is_named(session):
    place, [problem] = locate(session, {"lesson": "thresholds", "threshold": "2"})
    assert not place.edits and "between 0 and 1" in str(problem)


def test_next_leads_through_the_course_and_the_lecture_is_one_stretch_of_it(session):
    path = [contents.way_in(contents.weeks(session))[1]]
    while following := neighbour(session, path[-1], 1):
        assert neighbour(session, following, -1) == path[-1]
        path.append(following)
    slugs = [place.lesson.slug for place in path if not place.index]
    assert slugs[1:8] == ["train-test", "overshoot", "too-slow", "raw-inputs", "min-max", "z-score", "deeper"]
    assert slugs == list(course.built_in())


@pytest.mark.parametrize("lesson", course.built_in().values(), ids=lambda lesson: lesson.slug)
def test_every_part_opens_on_its_picture_and_draws_its_last_frame(session, lesson):
    for index, part in enumerate(lesson.parts):
        show = shows.show(session, Place(lesson, index))
        views = ",".join(slot.panels[0].name for slot in show.rows[0])
        assert session.finish(
            show.reply(FrameRequest(step=part.experiment.settings.steps, views=views, figures=views))
        )


def test_a_served_folder_adds_and_replaces_lessons_and_names_what_it_leaves_out(tmp_path):
    for name, text in {
        "a.toml": SAMPLE,
        "b.toml": SAMPLE,
        "c.toml": SAMPLE.replace('"flats"', '"overshoot"').replace("steps = 50 }", "steps = 60 }"),
        "d.toml": "version =",
        "._a.toml": "junk",
    }.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    (tmp_path / "e.toml").mkdir()
    session = Session(lesson_folder=tmp_path)
    assert list(course.served(session).mistakes) == ["b.toml", "d.toml", "e.toml"]
    lessons = course.lessons(session)
    assert len(lessons) == 19 and session.finish(course.mistakes_of(session, lessons["flats"])) == []
    assert "solution" in str(session.finish(course.mistakes_of(session, lessons["overshoot"]))[0])
    (tmp_path / "d.toml").write_text(SAMPLE.replace('"flats"', '"mended"'), encoding="utf-8")
    assert "mended" in course.lessons(session) and "mended" not in course.lessons(Session())


@pytest.mark.parametrize(
    "experiment",
    [
        *(Experiment.starting(name).changed(steps=40) for name in STARTING_SETTINGS),
        Experiment.starting("line").changed(
            learning_rate=50, rate_changes=((5, 100),), weight_edits=((2, 0, 1.5),)
        ),
        Experiment.starting("moons").changed(steps=90, validation_fraction=0.2, patience=5, optimizer="adam"),
    ],
    ids=lambda experiment: experiment.source.name,
)
def test_a_lesson_started_from_a_run_opens_with_that_run_and_a_challenge(experiment):
    content = (teacher := Session(language="ko")).finish(starter.starting(teacher, experiment))
    question, challenge = opened(Session(), content).parts
    assert question.experiment == experiment and isinstance(challenge, Challenge)


def test_a_lesson_started_from_an_upload_trains_alike_and_holds_no_left_out_column(session, upload):
    source = replace(upload.source, left_out=("=1+1",))
    content = session.finish(starter.starting(session, own := Experiment(source, upload.settings)))
    assert b"=1+1" not in content and b"7310" not in content
    question = opened(student := Session(), content).parts[0]
    run, again = session.run(own), student.run(question.experiment)
    assert again.cost.tolist() == run.cost.tolist() and again.data.inputs == run.data.inputs
    assert again.score(again.prepared.test).cost == run.score(run.prepared.test).cost


def test_a_table_that_is_too_large_for_a_lesson_is_refused(session):
    content = b"x,y\n" + b"".join(b"%d.123456789,%d.987654321\n" % (n, n % 97) for n in range(90_000))
    session.files[digest := digest_of(content)] = UploadedFile("big.csv", content)
    with pytest.raises(InputError, match="too large for a lesson"):
        session.finish(
            starter.starting(session, Experiment(Upload("big.csv", digest, ("y",)), Settings(steps=2)))
        )


def test_two_parts_with_one_run_each_start_it_from_the_beginning(session):
    question, challenge = (Place(course.built_in()["train-test"], index) for index in (1, 2))
    assert question.experiment == challenge.experiment
    assert shows.show(session, question) is not shows.show(session, challenge)


def test_a_score_that_is_not_perfect_does_not_read_as_one():
    text = Text({"en": "{quality} {test_quality:.3f} {quality:.0%} {rate:.2f}"})
    facts = {"quality": 0.9998, "test_quality": 0.9996, "rate": 0.999}
    assert text.plain("en", facts) == "0.9998 0.9996 99.98% 1.00"
    assert verdicts._told_apart(0.9998, 0.9, is_share=False, is_score=True) == ("0.9998", "0.9")
