"""The Race tab: ready-made line-ups, the player, and the table of results."""

from collections.abc import Sequence

import streamlit as st

from engine import Experiment
from engine.messages import format_number
from engine.races import Standing, standings
from engine.runs.scores import Score
from lab import race
from lab.player import race_runs

from .. import navigation, player, race_link, sharing, state
from ..controls.widgets import bound
from ..text import literal, plain, t
from ..visitors import visitor

# The table waits for the end of a race that takes longer than this to train.
QUICK_SECONDS = 1.0


def lineup_picker() -> None:
    def pick(name: str | None) -> None:
        if name:
            state.set_parameters(race=name)

    names = {name: t(f"compare.lineup.{name}.name") for name in race.offered_lineups(state.query())}
    if not names:
        return
    current = race_link.lineup_name()
    bound(
        st.pills,
        t("compare.lineup.label"),
        "lineup",
        current if current in names else None,
        pick,
        options=list(names),
        format_func=names.get,
        wrap=True,
    )


def draw() -> None:
    with st.container(key="race-status", gap="xsmall"):
        experiments, name = race_link.experiments(), race_link.lineup_name()
        if experiments:
            status = st.markdown(
                t(f"compare.lineup.{name}.about" if name else "compare.own_race", count=len(experiments))
            )
    if not experiments:
        return
    show = race_runs.show(visitor(), experiments)
    ended = player.draw(
        show, key="race-player", identity=experiments, reserve=105 if state.is_projector() else 185
    )
    labels = [track.label for track in show.tracks]
    with st.container(key="race-results"):
        _actions(experiments, labels)
        if not ended and show.effort * show.steps > QUICK_SECONDS:
            st.caption(t("compare.results.later"))
        elif found := visitor().computed(
            experiments[0].source, ("standings", *experiments), standings(show.runs), t("card.working")
        ):
            _table(found, labels)
            if ended:
                # The table is below the fold, so its gist takes the introduction's place.
                status.markdown(_gist(found, labels))


def _gist(found: list[Standing], labels: list[str]) -> str:
    runs: dict[str, list[str]] = {}
    for standing, label in zip(found, labels, strict=True):
        runs.setdefault(standing.outcome, []).append(literal(label))
    return " · ".join(f"**{t(f'outcome.word.{outcome}')}**: {'; '.join(runs[outcome])}" for outcome in runs)


def _actions(experiments: Sequence[Experiment], labels: list[str]) -> None:
    def remove(index: int) -> None:
        state.write(race.query([*experiments[:index], *experiments[index + 1 :]]) | state.presentation())

    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{t('compare.results.title')}**", width="stretch")
        with st.popover(t("compare.open"), icon=":material/open_in_new:", type="tertiary"):
            pinned = race.write([one.settings for one in experiments])
            for one, label in zip(experiments, labels, strict=True):
                st.page_link(
                    navigation.page("playground"),
                    label=literal(label),
                    query_params=state.query_for(one, race=pinned),
                )
        with st.popover(
            t("compare.remove"), icon=":material/close:", type="tertiary", disabled=len(experiments) < 2
        ):
            for index, label in enumerate(labels):
                st.button(
                    literal(label), key=f"remove-run-{index}", type="tertiary", on_click=remove, args=(index,)
                )
        sharing.tool(experiments, is_race=True)


def _table(found: list[Standing], labels: list[str]) -> None:
    rows = [
        {
            "run": label,
            "outcome": plain(f"outcome.word.{standing.outcome}"),
            "cost": format_number(standing.cost),
            "train": _score(standing.train),
            "test": _score(standing.test),
            "steps": plain("compare.results.never")
            if standing.steps_to_best is None
            else f"{standing.steps_to_best:,}",
        }
        for standing, label in zip(found, labels, strict=True)
    ]
    st.table(
        [{t(f"compare.results.{name}"): literal(text) for name, text in row.items()} for row in rows],
        border="horizontal",
    )
    st.caption(t("compare.results.about"))


def _score(score: Score | None) -> str:
    if score is None or score.dead:
        return plain("compare.results.no_rows" if score is None else "compare.results.dead")
    if score.rmse is None:
        return plain(
            "compare.results.accuracy", share=score.quality, correct=score.correct, rows=len(score.answers)
        )
    return plain("compare.results.fit", rmse=score.rmse, r2=score.quality)
