from lab.player import plotly_bundle


def test_both_edits_fit_the_installed_plotly():
    code = plotly_bundle.plotly_js()
    assert code.count(b".unregistered=[") == 1
    assert b"this, (function () {" in code[:1000] and code.endswith(b"})));\n")
    assert b"Licensed under the MIT license" in code[:1000]


def test_a_release_laid_out_otherwise_is_left_alone():
    code = b"window.Plotly = make(); Plotly.register([a(),b()]);"
    assert plotly_bundle._compiled_early(plotly_bundle._registering_late(code)) == code
