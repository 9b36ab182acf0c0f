"""What the diagram's events do to an experiment."""

import numpy as np
import pytest

from engine import Dense, Derived, Experiment, InputError
from engine.stored import links
from lab import edits
from lab.player import events
from lab.session import family

XOR = Experiment.starting("xor")


def after(session, experiment, **event):
    return edits.of_settings(session, experiment, **events.reaction(experiment, event).changes).target


def test_a_set_weight_forks_the_run_there_and_the_link_carries_only_that(session):
    event = {"type": "weight", "step": 40, "place": 3, "value": -2.5}
    forked = after(session, XOR, **event)
    old, new = session.run(XOR), session.run(forked)
    assert np.array_equal(old.cost[:40], new.cost[:40]) and old.cost[40] != new.cost[40]
    assert np.flatnonzero(old.parameters(40) != new.parameters(40)).tolist() == [3]
    assert new.parameters(40)[3] == -2.5
    assert links.to_query(forked) == links.to_query(XOR) | {"weight_edits": "40:3:-2.5"}
    assert events.reaction(XOR, event).cue == events.Cue(play=False, step=40)
    assert family(forked) == family(XOR)


def test_an_edit_replaces_its_own_earlier_value_and_drops_the_edits_after_it(session):
    edited = XOR.changed(weight_edits=((5, 0, 1), (9, 0, 1), (9, 1, 1), (30, 2, 1)))
    found = after(session, edited, type="weight", step=9, place=0, value=7).settings.weight_edits
    assert found == ((5, 0, 1), (9, 0, 7), (9, 1, 1))


def test_units_and_layers_come_and_go_and_take_edited_weights_with_them(session):
    layer = Dense(6, "relu", "layer", 0.1)
    deeper = after(session, XOR.changed(hidden=(layer,), weight_edits=((1, 1, 1),)), type="layers", by=1)
    assert (deeper.settings.hidden, deeper.settings.weight_edits) == ((layer, layer), ())
    narrower = after(session, deeper, type="layers", layer=1, by=-1)
    assert narrower.settings.hidden == (layer, Dense(5, "relu", "layer", 0.1))
    linear = after(session, XOR, type="layers", by=-1)
    assert linear.settings.hidden == ()
    assert after(session, linear, type="layers", by=1).settings.hidden == (Dense(4, "tanh"),)


def test_one_click_on_the_product_lets_a_linear_model_solve_xor_and_another_takes_it_back(session):
    linear, click = (
        XOR.changed(hidden=()),
        {"type": "derived", "kind": "product", "column": "x0", "times": "x1"},
    )
    run = session.run(bent := after(session, linear, **click))
    assert run.score(run.prepared.train).quality > 0.9
    assert after(session, bent, **click) == linear
    assert after(session, linear.changed(derived=(Derived("product", "x1", "x0"),)), **click) == linear


@pytest.mark.parametrize(
    "event",
    [
        {"type": "weight", "step": 1, "place": 25, "value": 1},
        {"type": "weight", "step": 1, "place": 0, "value": None},
        {"type": "weight", "step": -1, "place": 0, "value": 1},
        {"type": "weight"},
        {"type": "layers", "layer": 0, "by": -1},
        {"type": "layers", "by": 500},
        {"type": "derived", "kind": "exec", "column": "x0"},
        {"type": "derived", "kind": "square", "column": "x9"},
    ],
)
def test_an_event_that_makes_no_sense_is_refused_in_words(session, event):
    with pytest.raises(InputError) as refusal:
        after(session, XOR.changed(hidden=(Dense(1),)), **event)
    assert str(refusal.value)


@pytest.mark.parametrize(
    ("hide", "left"),
    [("", {"weight", "layers", "derived"}), ("hidden", {"weight", "derived"}), ("settings", {"layers"})],
)
def test_what_a_link_hides_is_not_offered(hide, left):
    assert {"weight", "layers", "derived"} & set(events.offered({"hide": hide})) == left
