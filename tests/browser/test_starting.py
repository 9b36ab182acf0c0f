"""What makes the first picture come soon must lose nothing."""

from playwright.sync_api import expect

from benchmarks.harness import player, press

KINDS = "[...document.querySelectorAll('.lab-plot')].flatMap(plot => plot._fullData ?? []).map(trace => trace.type)"


def test_the_players_files_are_fetched_with_the_page_and_only_once(server, page):
    page.goto(f"{server.url}/lessons?lesson=overshoot")
    expect(player(page)).to_be_visible()
    began = page.evaluate("performance.getEntriesByType('resource').map(file => [file.name, file.startTime])")
    connected = min(time for name, time in began if "_stcore" in name)
    for file in ("/plotly.min.js", "/player.js", "/player.css"):
        assert [time < connected for name, time in began if name.endswith(file)] == [True]


def test_a_kind_of_trace_is_set_up_when_a_chart_needs_it(server, page):
    page.goto(server.url)
    expect(player(page)).to_be_visible()
    assert "contour" in page.evaluate(KINDS)
    waiting = page.evaluate("Plotly.unregistered.length")
    press(page, "3-D")
    page.wait_for_function(f"['surface', 'scatter3d'].every(kind => {KINDS}.includes(kind))")
    assert 0 < page.evaluate("Plotly.unregistered.length") < waiting
    page.goto(f"{server.url}/data")
    page.wait_for_function(f"{KINDS}.includes('bar')")
