from streamlit.testing.v1 import AppTest

from benchmarks.harness import ROOT


def opened(**query):
    app = AppTest.from_file(str(ROOT / "ui" / "shell.py"), default_timeout=60)
    app.query_params.update(query)
    assert not app.run().exception
    return app


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def test_the_choices_are_written_to_the_link():
    app = opened(dataset="iris", landscape="2,4")
    labelled(app.selectbox, "Weight up").set_value(9).run()
    assert app.query_params["landscape"] == "2,9"
    labelled(app.selectbox, "Weight across").set_value(9).run()
    assert app.query_params["landscape"] == "9,2"
    labelled(app.toggle, "Use my rate for both").set_value(True).run()
    assert any("Only the normalization differs" in line.value for line in app.markdown)


def test_a_bad_pair_is_named_and_the_usual_one_shown():
    app = opened(dataset="iris", landscape="3,99")
    assert "does not name two different weights" in app.warning[0].value
    assert labelled(app.selectbox, "Weight across").value == 0
