from dataclasses import fields, replace

import numpy as np
import pytest

from engine import Dataset, Dense, Derived, Experiment, InputError, Message, Run, Settings
from engine.data.builtin import STARTING_SETTINGS
from lab.controls import rate
from lab.controls.fields import edited, labelled
from lab.controls.groups import IN_THE_OPEN, groups
from lab.player import events
from lab.presentation import LANGUAGES
from lab.session import Session

SESSION = Session()


def groups_of(name, link=None, **changes):
    experiment = Experiment.starting(name).changed(**changes)
    return groups(experiment, SESSION.run(experiment), link or {})


def controls_of(name, link=None, **changes):
    found = groups_of(name, link, **changes)
    return {control.name: control for group in found for row in group.rows for control in row}


def glance(name, **changes):
    return [str(words) for group in groups_of(name, **changes) for words in group.summary]


def after(name, control, value, **changes):
    return edited(SESSION, Experiment.starting(name).changed(**changes), control, value).target.settings


def test_every_setting_has_a_control_where_it_matters():
    made = {"rate_changes": ((5, 0.1),), "weight_edits": ((1, 0, 1.0),), "start": [([[1.0]], [0.0])]}
    brought = {"two_outputs": True, "conventions": "keras"}
    offered = {
        *controls_of("line", optimizer="adam", schedule="step", **made),
        *controls_of("moons", **brought),
    }
    named = {name.partition(".")[0] for name in offered} | {*IN_THE_OPEN, "start_norms"}
    assert {one.name for one in fields(Settings)} <= named
    assert {f"hidden.0.{one.name}" for one in fields(Dense)} <= offered


def test_what_has_no_effect_is_not_offered():
    assert {"momentum", "beta2", "decay", "class_weights", "size"}.isdisjoint(controls_of("line"))
    assert {"cost", "scale_target", "log_target"}.isdisjoint(controls_of("iris"))
    assert "test_fraction" not in controls_of("lab_softmax")


@pytest.mark.parametrize("name", STARTING_SETTINGS)
def test_all_words_exist_and_a_control_left_as_it_is_changes_nothing(name):
    experiment = Experiment.starting(name)
    for control in controls_of(name).values():
        for words in filter(None, [control.label, control.help, *(one.label for one in control.options[:9])]):
            assert all(words.sentence(language) for language in LANGUAGES)
        if control.kind != "button":
            assert edited(SESSION, experiment, control.name, control.value).target == experiment


def test_all_that_shapes_the_run_reads_at_a_glance():
    assert "Target normalized too" in glance("line")
    assert "Target not normalized" in glance("plane")
    said = glance("xor", l2=0.01, derived=(Derived("product", "x0", "x1"),), seed=3)
    assert {"Hidden: 6 Tanh", "L2 penalty (weight decay): 0.01", "Derived inputs: x0×x1", "Seed: 3"} <= set(
        said
    )


def test_a_link_hides_groups():
    assert groups_of("moons", {"hide": "settings,hidden"}) == []
    assert all(name.startswith("hidden.") for name in controls_of("moons", {"hide": "settings"}))


def test_a_setting_brings_along_what_it_needs():
    assert after("line", "patience", "20").validation_fraction == 0.2
    assert after("line", "patience", 20, validation_fraction=0.3).validation_fraction == 0.3
    assert after("line", "validation_fraction", 0, validation_fraction=0.3, patience=5).patience is None
    assert after("line", "schedule", "cosine").decay_steps == 200


def test_layers_are_added_changed_and_removed():
    assert after("line", "hidden.add", None).hidden == (Dense(4, "tanh"),)
    assert after("spirals", "hidden.1.norm", "layer").hidden == (Dense(8, "tanh"), Dense(8, "tanh", "layer"))
    assert after("xor", "hidden.0.remove", None).hidden == ()


@pytest.mark.parametrize(
    ("control", "value", "label"),
    [("clip_norm", "-1", "Clip the gradient at"), ("hidden.0.dropout", 1, "Dropout")],
)
def test_a_refusal_uses_the_label_on_a_page_and_the_field_in_python(control, value, label):
    with pytest.raises(InputError) as refusal:
        after("xor", control, value)
    assert str(refusal.value).startswith(control.rpartition(".")[2])
    assert f"“{label}” must be" in str(labelled(Message("compare.ignored", problem=refusal.value)))


@pytest.mark.parametrize("learning_rate", [5e-13, 6.01e-13, 1e-22, 0.0123456789, 1000.0])
def test_the_slider_stands_on_the_exact_rate_with_a_lower_stop_to_its_left(learning_rate):
    shown = rate.control(SESSION, Experiment.starting("line").changed(learning_rate=learning_rate))
    ((_, place),) = shown["stretches"]
    assert float(shown["stops"][place]["text"]) == learning_rate
    assert place > 0
    assert [stop["rate"] for stop in shown["stops"]] == sorted({stop["rate"] for stop in shown["stops"]})


def test_a_rate_from_here_forks_and_one_from_the_start_forgets_the_forks():
    forked = Experiment.starting("line").changed(rate_changes=((10, 0.5), (50, 0.1)))

    def changes(**event):
        return events.reaction(forked, {"type": "rate"} | event).changes

    assert changes(rate="0.3", since=20) == {"rate_changes": ((10, 0.5), (20, 0.3))}
    assert changes(rate=0.5, since=20) == {"rate_changes": ((10, 0.5),)}
    assert changes(rate=0.3) == {"learning_rate": 0.3, "rate_changes": ()}
    for bad in ("fast", "0", 1e9, None):
        with pytest.raises(InputError):
            changes(rate=bad)


def test_hidden_controls_have_no_events():
    assert "rate" not in events.offered({"hide": "learning_rate"})
    assert "click" not in events.offered({"hide": "settings"})


@pytest.mark.parametrize(("rows", "said"), [(2, "No test rows"), (3, "1 test row"), (10, "20% test rows")])
def test_the_summary_has_the_test_rows_that_a_tiny_table_really_gets(rows, said):
    x = np.arange(float(rows))
    run = Run(Dataset.from_arrays(x[:, None], x + 0.5), Settings())
    experiment = replace(Experiment.starting("iris"), settings=run.settings)
    assert said in map(str, groups(experiment, run, {})[0].summary)
