"""Faults sit where two features meet, so every screen is made for random combinations of all settings.

COMBINATIONS=300 tries that many.
"""

import ast
import os
import random
from dataclasses import fields, replace

import pytest

from engine import Dense, Derived, Experiment, InputError, Message, Settings, Upload
from engine.checking import choices
from engine.data.builtin import STARTING_SETTINGS
from engine.experiment import digest_of
from engine.frameworks.exporting import files_of
from engine.races import LINEUPS
from engine.stored import links
from engine.work import finish
from lab import card, standings
from lab.exports import sheets
from lab.files import UploadedFile
from lab.player import race_runs, single_run
from lab.player.show import FrameRequest
from lab.player.wire import unpack
from lab.report.page import Wishes, report

SEEDS = range(int(os.environ["COMBINATIONS"])) if "COMBINATIONS" in os.environ else (0, 1, 2, 63, 207)
NUMBERS = {
    "learning_rate": (1e-6, 0.01, 0.3, 3, 1000),
    "rate_changes": (((3, 0.5),), ((1, 1e-4), (9, 30))),
    "batch_size": (1, 2, 5, 32, 10_000),
    "l1": (0.01, 5),
    "l2": (0.01, 5),
    "test_fraction": (0, 0.5),
    "seed": (1, 2),
    "momentum": (0, 0.5),
    "beta2": (0, 0.9),
    "decay_steps": (1, 10),
    "decay": (0.1, 1),
    "warmup": (5, 100),
    "clip_norm": (0.01, 1),
    "validation_fraction": (0.1, 0.3),
    "patience": (1, 5),
}
# These depend on the table or the model, or are always set.
OWN_WAY = ("steps", "hidden", "derived", "start", "start_norms", "weight_edits")
TABLE = "\n".join(
    [
        "size,town,age,price,sold",
        *(
            f"{40 + n * 37 % 101},{'abc'[n % 3]},{n * n % 17 or ''},{900 + n * 37 % 101 * 31 + n % 7},{'ny'[n % 5 < 2]}"
            for n in range(41)
        ),
    ]
).encode()


def values_of(kind, name):
    return NUMBERS.get(name) or (
        (True, False) if isinstance(getattr(kind, name), bool) else choices(kind, name)
    )


def drawn(session, pick):
    """Each choice is made as a visitor makes it: one that is refused with a message changes nothing."""
    if pick.random() < 0.3:
        session.files[digest_of(TABLE)] = UploadedFile("homes.csv", TABLE)
        source = Upload("homes.csv", digest_of(TABLE), (pick.choice(["price", "sold", "town"]),))
        experiment = Experiment(source, Settings())
    else:
        experiment = Experiment.starting(
            pick.choice([name for name in STARTING_SETTINGS if name != "digits"])
        )
    experiment = experiment.changed(steps=pick.choice([1, 2, 12, 40]))

    def choose(**changes):
        nonlocal experiment
        try:
            session.run(experiment.changed(**changes))
        except InputError as refusal:
            assert refusal.sentence("ko")
        else:
            experiment = experiment.changed(**changes)

    def layer():
        kinds = [pick.choice(choices(Dense, name)) for name in ("activation", "norm")]
        return Dense(pick.choice([1, 3, 20]), *kinds, pick.choice([0, 0, 0.5]))

    choose(hidden=tuple(layer() for _ in range(pick.choice([0, 0, 1, 2, 3]))))
    for name in (one.name for one in fields(Settings) if one.name not in OWN_WAY):
        if pick.random() < 0.35:
            choose(**{name: pick.choice(values_of(Settings, name))})
    inputs = session.dataset(experiment.source).inputs
    for kind in pick.sample(choices(Derived, "kind") + ("product",) * 4, pick.choice([0, 0, 1, 3])):
        new = Derived(kind, *pick.choices(inputs, k=1 + (kind == "product")))
        choose(derived=(*experiment.settings.derived, new))
    if pick.random() < 0.2:
        choose(start=session.run(experiment).weights(0))
    if pick.random() < 0.3:
        place = pick.randrange(session.run(experiment).model.size)
        choose(weight_edits=((pick.choice([0, 1, 7]), place, pick.choice([0, -2, 1e30])),))
    return experiment


def draw_every_panel(show, pick):
    views = ",".join(show.panels)
    focus = f"weight:{pick.randrange(9)},unit:{pick.randrange(9)},row:{pick.randrange(9)}"
    for request in ({}, {"count": 5}, {"step": show.steps // 2, "focus": focus}, {"step": show.steps}):
        reply = unpack(finish(show.reply(FrameRequest(views=views, figures=views, **request))))
        assert reply["views"].keys() == show.panels.keys()
    if show.remake:
        assert finish(show.reply(FrameRequest(views=views, step=show.steps // 2, rate=0.05)))


def said(part, language):
    """Every sentence in a card or a race's results."""
    if isinstance(part, Message):
        return [part.sentence(language)]
    inner = part if isinstance(part, list | tuple) else getattr(part, "__dict__", {}).values()
    return [sentence for one in inner for sentence in said(one, language)]


@pytest.mark.parametrize("seed", SEEDS)
def test_every_screen_can_be_made(session, seed):
    pick = random.Random(seed)
    session.language = pick.choice(["en", "ko"])
    experiment = drawn(session, pick)
    run, show = session.run(experiment), single_run.show(session, experiment)
    draw_every_panel(show, pick)

    shown = card.card_of(experiment, run, finish(card.diagnosis_of(session, experiment)))
    assert all(said(shown, session.language))
    if shown.fix:
        assert finish(card.diagnosis_of(session, shown.fix.target)).ending.outcome != "diverged"

    assert finish(sheets.history(run)).count(b"\n") == run.last_step + 1
    assert finish(sheets.weights(run))
    for framework in ("numpy", "pytorch", "keras"):
        ast.parse(finish(files_of(run, framework, session.language))["train.py"])
    if not isinstance(experiment.source, Upload):
        assert links.from_query(links.to_query(experiment))[0] == experiment

    name = pick.choice(sorted(LINEUPS))
    race = [replace(experiment, settings=one) for one in finish(LINEUPS[name](run.data, experiment.settings))]
    draw_every_panel(race_runs.show(session, race), pick)
    race = [experiment, pick.choice(race)]  # Each further run would need a diagnosis, which is the slow part.
    results = finish(standings.results_of(race_runs.show(session, race), race))
    assert len(results.rows) == len(race) and all(said(results, session.language))

    reported = (race, race_runs.show(session, race)) if seed % 2 else ([experiment], show)
    assert finish(report(*reported, Wishes(with_rows=True)))
