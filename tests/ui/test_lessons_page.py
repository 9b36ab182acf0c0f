from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from lab.lessons.course import LESSONS
from ui.lessons.place import Place

PAGE = Path(__file__).parents[2] / "pages" / "lessons.py"


@pytest.fixture
def player(monkeypatch):
    """Stands in for the browser's half: it keeps what the page asked for, and has always played to the end."""
    asked = {}
    monkeypatch.setattr("ui.player.draw", lambda show, **options: asked.update(options, show=show) or True)
    monkeypatch.setattr(
        "streamlit.page_link", lambda page, **options: asked.update(link=options["query_params"])
    )
    return asked


def opened(**query):
    app = AppTest.from_file(str(PAGE), default_timeout=30)
    app.query_params.update(query)
    assert not app.run().exception
    return app


def words(app):
    return " ".join(element.value for element in (*app.markdown, *app.caption))


def test_the_list_names_every_lesson_and_an_unknown_slug():
    app = opened(lesson="**nope**")
    assert r"\*\*nope\*\*" in app.warning[0].value
    assert all(app.button(f"open-{lesson.slug}") for lesson in LESSONS)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.slug)
def test_a_lesson_can_be_followed_to_its_solved_challenge(lesson, player):
    app = opened(lesson=lesson.slug)
    for stage in lesson.stages[:-1]:
        assert player["show"].runs[0].settings == stage.experiment.settings and not player["autoplay"]
        assert "What happens" not in words(app)
        app.button("lesson-reveal").click().run()
        assert "What happens" in words(app)
        app.button("lesson-code").click().run()
        assert len(app.code) == len(lesson.code)
        app.button("lesson-next").click().run()
    assert "Not yet" in app.warning[0].value
    app.button("lesson-reveal").click().run()
    assert "Challenge met" in app.success[0].value and not app.exception


@pytest.mark.parametrize(
    ("choice", "verdict"), [("blows_up", "You predicted it"), ("falls", "You predicted: ")]
)
def test_a_prediction_is_judged(player, choice, verdict):
    app = opened(lesson="overshoot")
    app.radio[0].set_value(choice).run()
    assert verdict in words(app.button("lesson-reveal").click().run())


def test_an_edit_goes_in_the_url_and_leaves_the_answer_true(player):
    app = opened(lesson="overshoot", answer="shown")
    app.text_input[0].set_value("0.1").run()
    assert "learning_rate" in app.query_params and player["link"]["learning_rate"] == "0.1"
    assert "at rate 1.5?" in words(app) and "went from 5.14 to 0.636" in app.info[0].value
    app.button("lesson-reset").click().run()
    assert set(app.query_params) == {"lesson", "answer"} and not app.info


def test_a_refused_edit_keeps_the_run(player):
    app = opened(lesson="train-test")
    app.number_input[0].set_value(2_000_000).run()
    assert "“Steps”" in str(app.session_state.refusals[0]) and "steps" not in app.query_params


def test_a_bad_part_or_column_is_named_and_the_lesson_still_opens(player):
    app = opened(lesson="raw-inputs", part="9", left_out='["Open","High","Low","Volume"]')
    assert "9" in app.warning[0].value and app.error
    assert len(player["show"].runs[0].data.inputs) == 4


def test_a_challenge_is_not_met_with_settings_that_it_does_not_offer(player):
    app = opened(lesson="too-slow", part="3", learning_rate="0.1", steps="500")
    assert not app.success and "does not offer" in app.info[0].value


def test_next_leads_through_the_lecture_and_back():
    path = [Place(LESSONS[0])]
    while following := path[-1].neighbour(1):
        assert following.neighbour(-1) == path[-1]
        path.append(following)
    assert [place.lesson for place in path if not place.index] == [
        lesson for lesson in LESSONS if lesson.in_lecture
    ]
