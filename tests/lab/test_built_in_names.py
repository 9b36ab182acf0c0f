import re
from dataclasses import replace

import pytest

from engine import BuiltIn, Experiment, Message
from engine.data.builtin import STARTING_SETTINGS
from engine.work import finish
from lab.built_in_names import in_both, translated, with_names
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
