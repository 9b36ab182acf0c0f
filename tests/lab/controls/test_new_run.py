import pytest

from engine import Experiment, InputError
from lab import race
from lab.controls import new_run
from lab.controls.fields import rows_of
from lab.session import Session

SESSION, LINE = Session(), Experiment.starting("line")
DATA = SESSION.dataset(LINE.source)


def test_every_setting_on_offer_has_a_control_and_may_differ_in_a_race():
    offered = [option.value for option in new_run.subject(None, LINE.settings, DATA, {}).options]
    assert offered[0] == "learning_rate" and set(offered) <= set(race.OWN)
    assert all(rows_of(name, LINE.settings, DATA) for name in offered)


def test_a_link_that_hides_settings_hides_them_here():
    link = {"hide": "learning_rate,settings,hidden"}
    assert new_run.subject("learning_rate", LINE.settings, DATA, link).value == "normalization"
    assert new_run.subject(None, LINE.settings, DATA, {"hide": link["hide"] + ",normalization"}) is None


def test_a_run_joins_unless_it_is_a_repeat_one_too_many_or_cannot_run():
    faster = LINE.changed(learning_rate=0.5)
    assert new_run.added(SESSION, [LINE], faster.settings) == [LINE, faster]
    full = [LINE.changed(steps=steps + 1) for steps in range(race.MOST_RUNS)]
    for lineup, draft in (([LINE], LINE), (full, faster), ([LINE], LINE.changed(learning_rate=1e9))):
        with pytest.raises(InputError):
            new_run.added(SESSION, lineup, draft.settings)
