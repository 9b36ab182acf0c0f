from streamlit.testing.v1 import AppTest


def dialog(name):
    code = f"""
from engine import Experiment
from ui import predicting, visitors
experiment = Experiment.starting({name!r})
predicting.draw(experiment, visitors.visitor().run(experiment))
"""
    return AppTest.from_string(code, default_timeout=30).run()


def test_the_dialog_predicts_a_typed_row_and_explains_a_file_that_does_not_fit():
    app = dialog("plane")
    app.number_input[0].set_value(1200)
    assert app.number_input[1].set_value(500).run().metric[0].value.replace("\\", "") == "2,607"
    app.session_state["predict-tab-False"] = "Upload rows"
    app.run().file_uploader[0].set_value(("rows.csv", b"x0,other\n1,2\n", "text/csv")).run()
    assert "lack: x1" in app.error[0].value
    app.file_uploader[0].set_value(("rows.csv", b"x1;x0;<i>\n500;1200;<b>\n", "text/csv")).run()
    [table] = [html.proto.body for html in app.get("html") if "<table>" in html.proto.body]
    assert "<td>2,607</td><td>500</td><td>1200</td><td>&lt;b&gt;</td>" in table
    assert dialog("lab_stock").metric[0].value == "no prediction"
