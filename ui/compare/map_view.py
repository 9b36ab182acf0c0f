"""The Map tab. A large map fills in a column at a time, and keeps what is done when it is stopped."""

import streamlit as st

from engine import Experiment, Run
from engine.messages import format_number
from engine.rate_map import NORMALIZATIONS, RATES, RateMap, planning
from engine.runs.effort import effort_of
from lab import map_findings, race
from lab.charts import rate_map

from .. import jobs, navigation, state
from ..controls.rail import Frame
from ..player import still
from ..text import language, plain, say, t
from ..visitors import visitor

# A map that takes longer than this is drawn as it fills in.
QUICK_SECONDS = 1.5


def draw(experiment: Experiment, run: Run, frame: Frame) -> None:
    # The map is the same whichever of its cells the visitor came from.
    base = experiment.changed(learning_rate=1.0, normalization="zscore", rate_changes=())
    chart_column, side = frame.stage.columns([2.6, 1], gap="medium")
    side.markdown(say(map_findings.about(run)))
    progress, chart = side.container(), chart_column.empty()
    label, leads_on = plain("compare.tab.map"), race.offers_map(state.query())
    with progress:
        grid = visitor().computed(
            base.source,
            ("map", base),
            planning(run.data, base.settings),
            t("compare.map.working"),
            100_000,
            [run],
        )
        if grid is None:
            return
        is_slow = (
            len(NORMALIZATIONS) * base.settings.steps * effort_of(run.model, run.batches.size, RATES)
            > QUICK_SECONDS
        )
        for kind in NORMALIZATIONS:
            if all((kind, rate) in grid.cells for rate in grid.rates):
                continue
            if is_slow:
                with chart.container():
                    still(rate_map.figure(grid, language()), key=f"map-before-{kind}", label=label)
            if not jobs.run_visibly(grid.filling(kind), t("compare.map.working"), ("map", base, kind)):
                break
    with chart.container():
        click = still(rate_map.figure(grid, language()), key="map", label=label, clickable=leads_on)
    if click:
        cell = rate_map.cell_at(grid, click["x"], click["y"])
        # Streamlit first writes this query to the current page's history entry, where Back must find the map.
        navigation.go("playground", _link(base, *cell) | {"tab": "map"})
    with side:
        _findings(grid)
    if leads_on and not frame.is_folded:
        with frame.rest:
            _opener(base, grid)


def _link(base: Experiment, normalization: str, rate: float) -> dict[str, str]:
    return state.query_for(base.changed(normalization=normalization, learning_rate=rate))


def _findings(grid: RateMap) -> None:
    st.markdown("\n".join(f"- {say(line)}" for line in map_findings.best_rates(grid)))
    if remark := map_findings.remark(grid):
        st.caption(say(remark))


def _opener(base: Experiment, grid: RateMap) -> None:
    """The keyboard's way to a cell."""
    with st.container(gap="xsmall"):
        names = {kind: plain(f"ui.choice.normalization.{kind}") for kind in NORMALIZATIONS}
        kind = st.selectbox(t("ui.field.normalization"), list(names), 2, names.__getitem__)
        rate = st.selectbox(t("ui.field.learning_rate"), grid.rates, 2 * RATES // 3, format_number)
        st.page_link(
            navigation.page("playground"),
            label=t("compare.open"),
            icon=":material/open_in_new:",
            query_params=_link(base, kind, rate),
        )
