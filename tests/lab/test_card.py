import pytest

from engine import Experiment
from engine.work import finish
from lab import card
from lab.session import Session

SESSION = Session()


def card_for(name, side_by_side=False, **changes):
    experiment = Experiment.starting(name).changed(**changes)
    diagnosis = finish(card.diagnosis_of(SESSION, experiment))
    return card.card_of(experiment, SESSION.run(experiment), diagnosis, side_by_side)


def test_a_healthy_run_is_green_and_invites_breaking():
    shown = card_for("line")
    assert (shown.badge.colour, shown.findings, shown.fix) == ("green", [], None)
    assert shown.invitation


def test_the_fix_opens_a_healthy_run_and_can_be_undone():
    failed = Experiment.starting("line").changed(learning_rate=5)
    shown = card_for("line", learning_rate=5)
    assert shown.badge.colour == "red" and shown.trace and not shown.invitation
    mended = shown.fix.target
    assert finish(card.diagnosis_of(SESSION, mended)).ending.is_healthy
    assert card.undo_button(mended, (failed, mended)).target == failed
    assert card.undo_button(failed, (failed, mended)) is None


def test_a_run_no_better_than_guessing_gets_no_tick():
    shown = card_for("circles", hidden=())
    assert (str(shown.badge.label), shown.badge.colour) == ("No better than guessing", "orange")


def test_a_settled_run_with_a_cause_is_not_green():
    shown = card_for("moons", hidden=())
    assert shown.findings and (str(shown.badge.label), shown.badge.colour) == ("Converged", "orange")


def test_beside_another_run_the_card_has_the_targets_own_units():
    alone, beside = card_for("line"), card_for("line", side_by_side=True)
    run = SESSION.run(Experiment.starting("line"))
    score = run.score(run.prepared.train)
    assert alone.sentences[0].values["cost"] == pytest.approx(score.cost)
    assert beside.sentences[0].values["cost"] == pytest.approx(score.rmse**2, rel=1e-4)
    assert "normalized units" in str(alone.sentences[1]) and "own units" in str(beside.sentences[1])


def test_accuracy_stands_beside_that_of_the_commonest_class():
    run = SESSION.run(Experiment.starting("breast_cancer"))
    test, said = run.prepared.test, card_for("breast_cancer").sentences[1].values
    assert said["share"] == run.score(test).quality
    assert said["guessed"] == max(test.actual.mean(), 1 - test.actual.mean())


def test_the_card_asks_for_play_until_the_run_has_ended(upload):
    for experiment in (upload, Experiment.starting("line")):
        assert "Play" in str(card.introduction(experiment).sentences)
        assert "Play" not in str(card.introduction(experiment, has_ended=True).sentences)


def test_a_badge_that_goes_by_the_cost_shows_the_cost_of_guessing_beside_a_lucky_score():
    shown = card_for("xor", hidden=())
    assert str(shown.badge.label) == "No better than guessing"
    assert "costs 0.692 (cross-entropy)" in " ".join(map(str, shown.sentences))
