"""What a visitor has open survives every way between pages, and a link hides the same controls on each."""

import pytest

from engine import Dense, Experiment, InputError
from engine.stored import links
from lab import address, edits, long_starts, presentation, race, sharing, threshold_link
from lab.session import Session
from lab.threshold import Threshold

IRIS = Experiment.starting("iris").changed(learning_rate=0.07)
TEACHERS = {"hide": "dataset,learning_rate", "assignment": "Why?", "lang": "ko"}
RACE = race.query([IRIS, IRIS.changed(optimizer="adam")])
LESSON = {"lesson": "raw-inputs", "part": "3", "left_out": '["Volume"]', "learning_rate": "0.5"}


@pytest.mark.parametrize("page", ["playground", "data", "compare"])
@pytest.mark.parametrize("is_reloaded", [False, True])
def test_the_way_back_from_a_lesson_leads_to_what_was_open(session, page, is_reloaded):
    address.arrive(session, "compare", RACE | TEACHERS)
    there = address.to_page(session, RACE | TEACHERS, "lessons")
    assert there.keys() == {"back", *TEACHERS}
    session = Session() if is_reloaded else session
    address.arrive(session, "lessons", LESSON | there)
    assert address.to_page(session, LESSON | TEACHERS, page) == RACE | TEACHERS
    assert address.experiment(session, LESSON) == IRIS


def test_a_threshold_stays_with_its_table_in_edits_pages_and_shared_links(session):
    cancer = Experiment.starting("breast_cancer")
    run = session.run(cancer)
    link = links.to_query(cancer) | threshold_link.written(Threshold(0, 0.3), run)
    assert address.problems(session, link) == []
    for later in (
        address.with_experiment(link, cancer.changed(steps=9)),
        address.to_page(session, link, "data"),
    ):
        assert threshold_link.read(later, run) == Threshold(0, 0.3)
    assert f"threshold={link['threshold']}" in sharing.link_form("http://a/", {}, link, "en")["link"]
    assert "threshold" not in address.with_experiment(link, IRIS) | address.to_experiment(session, link, IRIS)
    for bad in ("0.3", "nobody:0.3", f"{run.data.classes[0]}:1.5"):
        assert len(address.problems(session, link | {"threshold": bad})) == 1
        assert threshold_link.read({"threshold": bad}, run) == Threshold.starting(run)


def test_a_lessons_columns_are_not_judged_against_another_table(session):
    address.arrive(session, "lessons", LESSON)
    assert address.problems(session, LESSON) == []
    assert [problem.values["name"] for problem in address.problems(session, LESSON | {"steps": "x"})] == [
        "steps"
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [("gaps", '[["z",1]]'), ("derived", "log:x0"), ("derived", "sin:z"), ("log_target", "true")],
)
def test_what_the_table_refuses_is_reported_and_the_rest_of_the_link_opens(session, name, text):
    link = {"dataset": "plane", "steps": "7", "drop_repeats": "true", "derived": "square:x1"}
    link |= {"dataset": "moons"} if text == "log:x0" else {}
    assert [problem.values["name"] for problem in address.problems(session, link | {name: text})] == [name]
    opened = address.experiment(session, link | {name: text})
    assert len(session.run(opened).cost) == 7 and opened.source.drop_repeats


def test_pinned_runs_follow_an_experiment_on_their_table_only(session):
    assert address.to_experiment(session, RACE, IRIS.changed(learning_rate=3))["race"] == RACE["race"]
    assert "race" not in address.to_experiment(session, RACE, Experiment.starting("wine"))


def test_a_race_of_one_is_shared_as_one():
    shared = sharing.query_of([IRIS], is_race=True)
    assert race.lineup_name(shared) is None and race.listed(shared, IRIS.settings, []) == [IRIS.settings]


@pytest.mark.parametrize("entry", presentation.HIDEABLE)
def test_each_setting_is_hidden_by_one_entry_and_never_in_a_lesson(entry):
    gone = {name for name in links.SETTINGS if presentation.hides({"hide": entry}, name)}
    own = {
        "learning_rate": {"learning_rate", "rate_changes"},
        "hidden": {"hidden"},
        "normalization": {"normalization"},
    }
    own["settings"] = set(links.SETTINGS).difference(*own.values())
    assert gone == own.get(entry, set())
    assert not presentation.hides({"hide": entry}, entry, "lessons")


def test_compare_offers_no_other_way_to_a_hidden_control():
    link = {"hide": "learning_rate,settings"}
    assert race.offered_lineups(link) == ["normalizations"] == [race.lineup_name(link)]
    assert not race.offers_map(link) and race.offers_map({"hide": "dataset"})
    assert race.lineup_name(link | {"race": "rates"}) == "rates"


def test_an_edit_tells_of_first_weights_that_it_drops_and_refuses_what_cannot_run(session):
    started = Experiment.starting("line").changed(start=[([[1]], [0])])
    assert edits.of_settings(session, started, steps=5).news == ()
    assert edits.of_settings(session, started, start=None).news == ()
    [news] = edits.of_settings(session, started, hidden=[{"units": 2, "activation": "tanh"}]).news
    assert news.code == "ui.start.cleared"
    with pytest.raises(InputError, match="steps"):
        edits.of_settings(session, started, steps=2_000_000)


def test_first_weights_that_no_address_holds_stay_in_the_session(session):
    wide = IRIS.changed(hidden=(Dense(64), Dense(64)))
    given = wide.changed(start=session.run(wide.changed(seed=9)).weights(0))
    link = address.to_experiment(session, {}, given)
    assert len(str(link)) < 1000 and not long_starts.fits(links.to_query(given))
    assert (address.experiment(session, link), address.problems(session, link)) == (given, [])

    reloaded = Session()
    assert address.experiment(reloaded, link) == wide
    assert "saved file" in str(*address.problems(reloaded, link))

    few = IRIS.changed(start=session.run(IRIS).weights(0))
    assert address.experiment(reloaded, address.to_experiment(session, {}, few)) == few
