import re
from dataclasses import replace

import pytest

from engine import BuiltIn, Derived, Experiment, Message
from engine.data.builtin import STARTING_SETTINGS
from engine.wording import describe_setting
from engine.work import finish
from lab.built_in_names import in_both, translated, with_names
from lab.card import card_of, diagnosis_of
from lab.controls.groups import groups
from lab.datapage.reading import Grid
from lab.player import single_run
from lab.player.show import FrameRequest
from lab.session import Session


@pytest.mark.parametrize("table", STARTING_SETTINGS)
def test_no_english_word_is_left_in_a_built_in_tables_names(session, table):
    run = session.run(Experiment.starting(table))
    for names in ([*run.prepared.transform.names, run.data.target], list(map(str, run.data.classes))):
        korean = [translated(run.data, name, "ko") for name in names]
        assert not re.search("[a-z]{2}", " ".join(korean)) and len(set(korean)) == len(names)
        assert [translated(run.data, name, "en") for name in names] == names


def test_a_users_own_names_stay_even_where_they_match():
    data, sentence = BuiltIn("outlier").load(), Message("card.drop", columns=("income",))
    assert translated(data, "log(income)×debt", "ko") == "log(소득)×부채"
    assert "소득" in with_names(data, sentence).sentence("ko")
    assert "income" in with_names(replace(data, is_built_in=False), sentence).sentence("ko")


@pytest.mark.parametrize(
    ("table", "words"), [("iris", "petal|setosa"), ("line", "hours"), ("outlier", "income|debt")]
)
def test_the_korean_charts_have_no_english_name(table, words):
    show = single_run.show(Session(language="ko"), Experiment.starting(table).changed(steps=2))
    views = ",".join(show.panels)
    reply = finish(show.reply(FrameRequest(step=1, views=views, figures=views))).decode(errors="ignore")
    # A derived input's term goes back to the server, so it keeps the table's name.
    assert not re.search(words, re.sub(r'"term": ?\{.*?\}', "", reply))


def test_a_header_has_both_names_only_where_they_differ():
    assert [in_both("year", "ko"), in_both("year", "en"), in_both("x0", "ko")] == [
        "연도 (year)",
        "year",
        "x0",
    ]


def test_derived_inputs_a_fixs_parts_and_the_preview_are_korean_too(session):
    experiment = Experiment.starting("line").changed(derived=(Derived("square", "hours"),))
    run = session.run(experiment)
    assert "공부 시간²" in " ".join(one.sentence("ko") for one in groups(experiment, run, {})[0].summary)
    change = [describe_setting("derived", run.settings.derived)]
    part = Message("diagnosis.fix.part", change=change, result=Message("diagnosis.result.diverged"))
    card = card_of(experiment, run, replace(finish(diagnosis_of(session, experiment)), fix_parts=[part]))
    assert "공부 시간²" in card.fix_parts[0].sentence("ko")
    preview = Grid.preview(session.table(BuiltIn("iris")).frame).of_built_in("ko")
    assert (preview.header[-1], preview.rows[0][-1]) == ("품종 (species)", "세토사 (setosa)")
