from ui import trail

FIRST, SECOND, THIRD = ({"v": "2", "dataset": "iris", "steps": steps} for steps in "123")


def after(first, *written):
    made = trail.Trail()
    made.caught_up(first, False)
    for query in written:
        made.move_to(query)
    return made


def test_a_late_address_gets_every_edit_since_and_keeps_its_own_view():
    made = after(FIRST | {"race": "rates"}, SECOND, THIRD)
    assert made.caught_up(FIRST | {"race": "rates", "lang": "ko"}, False) == THIRD | {"lang": "ko"}
    assert made.caught_up(SECOND, False) == THIRD


def test_back_is_believed_and_so_is_every_click_after_it():
    made = after(FIRST, SECOND, THIRD)
    assert made.caught_up(SECOND, True) == made.caught_up(SECOND, False) == SECOND


def test_an_edit_or_a_link_may_lead_to_an_earlier_experiment():
    assert after(FIRST, SECOND, FIRST).caught_up(SECOND, False) == FIRST
    made = after(FIRST, SECOND)
    made.offer(FIRST)
    assert made.caught_up(FIRST, False) == FIRST


def test_a_lesson_keeps_its_place_and_the_link_to_the_list_still_works():
    first, second = {"lesson": "overshoot"}, {"lesson": "overshoot", "part": "2"}
    made = after({}, first, second)
    assert made.caught_up(first, False) == second
    assert made.caught_up({}, False) == {}


def test_an_address_from_long_ago_is_not_late(monkeypatch):
    monkeypatch.setattr(trail, "LATE_SECONDS", -1)
    assert after(FIRST, SECOND).caught_up(FIRST, False) == FIRST
