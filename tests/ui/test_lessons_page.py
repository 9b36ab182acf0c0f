from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from lab.lessons.course import built_in
from lab.lessons.lesson import Challenge

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def player(monkeypatch):
    """Stands in for the browser's half: it keeps what the page asked for, and has always played to the end."""
    asked = {}
    monkeypatch.setattr("ui.player.draw", lambda show, **options: asked.update(options, show=show) or True)
    monkeypatch.setattr("ui.lessons.hand_in.keep", lambda: None)
    monkeypatch.setattr(
        "streamlit.page_link", lambda page, **options: asked.update(link=options["query_params"])
    )
    # Every AppTest has the same tab, and so the same progress.
    monkeypatch.setattr("ui.visitors._VISITORS", {})
    return asked


def opened(**query):
    app = AppTest.from_file(str(ROOT / "pages" / "lessons.py"), default_timeout=30)
    app.query_params.update(query)
    assert not app.run().exception
    return app


def words(app):
    return " ".join(
        [*(one.value for one in (*app.markdown, *app.caption)), *(one.proto.body for one in app.get("html"))]
    )


def test_the_list_names_every_lesson_and_an_unknown_slug():
    app = opened(lesson="**nope**")
    assert r"\*\*nope\*\*" in app.warning[0].value
    assert all(app.button(f"open-{slug}") for slug in built_in())
    assert [week.value[:6] for week in app.subheader] == [f"Week {week}" for week in range(1, 7)]


@pytest.mark.parametrize("lesson", built_in().values(), ids=lambda lesson: lesson.slug)
def test_a_lesson_can_be_followed_to_its_end(lesson, player):
    app = opened(lesson=lesson.slug)
    assert len(app.button("lesson-code").click().run().code) == len(app.latex) == len(lesson.code)
    for part in lesson.parts:
        assert player["show"].runs[0].settings == part.experiment.settings and not player["autoplay"]
        is_challenge = isinstance(part, Challenge)
        assert "What happens" not in words(app) and ("Not yet" in words(app)) == is_challenge
        app.button("lesson-reveal").click().run()
        assert ("Challenge met" if is_challenge else "What happens") in words(app) and not app.exception
        app.button("lesson-next").click().run()


@pytest.mark.parametrize(
    ("choice", "verdict"), [("blows_up", "You predicted it"), ("falls", "You predicted: ")]
)
def test_a_prediction_is_judged_and_stays(choice, verdict):
    app = opened(lesson="overshoot")
    assert app.radio[0].set_value(choice).run().radio[0].disabled
    assert verdict in words(app.button("lesson-reveal").click().run())


def test_an_edit_goes_in_the_url_and_leaves_the_answer_true(player):
    app = opened(lesson="too-slow", part="2", answer="shown")
    app.number_input[0].set_value(300).run()
    assert "steps" in app.query_params and player["link"]["steps"] == "300"
    assert "after 20,000 steps" in words(app) and "In your run" in app.info[0].value
    app.button("lesson-reset").click().run()
    assert set(app.query_params) == {"lesson", "part", "answer"} and not app.info


def test_a_refused_edit_keeps_the_run():
    app = opened(lesson="train-test")
    app.number_input[0].set_value(2_000_000).run()
    assert "steps" in str(app.session_state.refusals[0]).lower() and "steps" not in app.query_params


def test_a_bad_part_or_column_is_named_and_the_lesson_still_opens(player):
    app = opened(lesson="raw-inputs", part="9", left_out='["Open","High","Low","Volume"]')
    assert "9" in app.warning[0].value and len(app.warning) == 2
    assert len(player["show"].runs[0].data.inputs) == 4


def test_a_challenge_is_not_met_with_settings_that_it_does_not_offer():
    app = opened(lesson="too-slow", part="3", learning_rate="0.1", steps="500")
    assert "Challenge met" not in words(app) and "does not offer" in app.info[0].value
