"""A link gives back its experiment, and a bad parameter costs only itself."""

from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from engine import BuiltIn, Dense, Derived, Experiment, ReadOptions, Settings, Upload
from engine.checking import choices
from engine.data.builtin import STARTING_SETTINGS
from engine.data.generated import SHAPES
from engine.stored import links
from lab import address, presentation, race, sharing

ROOT = Path(__file__).parents[2]
SAMPLES = (ROOT / "tests" / "samples" / "links-v1.txt").read_text("utf-8").split()


def tuples(items, most=3, fewest=0):
    return st.lists(items, min_size=fewest, max_size=most).map(tuple)


rates, names = (
    st.floats(1e-30, 1000),
    st.text(max_size=8) | st.sampled_from(["none", "a&b=c#", "1,2:3", "%20+"]),
)
numbers = tuples(st.floats(allow_nan=False, allow_infinity=False), fewest=1)
shares = st.just(0.0) | st.floats(0, 1, exclude_max=True)
settings = st.builds(
    Settings,
    **{name: st.sampled_from(choices(Settings, name)) for name in links.SETTINGS if choices(Settings, name)},
    scale_target=st.booleans(),
    shuffle_split=st.booleans(),
    learning_rate=rates,
    steps=st.integers(1, 10**6),
    rate_changes=tuples(st.tuples(st.integers(0, 10**6), rates)),
    batch_size=st.none() | st.integers(1, 10**9),
    hidden=tuples(
        st.builds(
            Dense,
            st.integers(1, 256),
            st.sampled_from(choices(Dense, "activation")),
            st.sampled_from(choices(Dense, "norm")),
            shares,
        )
    ),
    momentum=shares,
    beta2=st.none() | shares,
    clip_norm=st.none() | rates,
    patience=st.none() | st.integers(1, 99),
    log_target=st.booleans(),
    derived=tuples(
        st.builds(Derived, st.just("sin"), names) | st.builds(Derived, st.just("product"), names, names)
    ),
    start_norms=st.none() | tuples(tuples(numbers)),
    weight_edits=tuples(st.tuples(st.integers(0, 99), st.integers(0, 99), st.floats(-9, 9))),
    start=st.none() | tuples(st.tuples(tuples(numbers, fewest=1), numbers), fewest=1),
    l1=st.floats(0, 1e6),
    l2=st.floats(0, 1e6),
    test_fraction=st.floats(0, 1, exclude_max=True),
    seed=st.integers(0, 2**53 - 1),
)
digests = st.text("0123456789abcdef", min_size=24, max_size=24)
reading = st.builds(
    ReadOptions,
    sheet=st.none() | names,
    separator=st.sampled_from([None, "\t", " ", "  ", "&"]),
    skip_rows=st.none() | st.integers(0, 9),
    text_columns=tuples(names),
)
tasks = st.sampled_from([None, "regression", "classification"])
sources = (
    st.builds(BuiltIn, st.sampled_from(list(STARTING_SETTINGS)), left_out=tuples(names))
    | st.builds(
        BuiltIn, st.sampled_from(list(SHAPES)), st.integers(20, 5000), st.floats(0, 1), st.floats(1, 1e4)
    )
    | st.builds(
        Upload, names, digests, tuples(names), tasks, tuples(names), tuples(names), reading, names, digests
    )
)
experiments = st.builds(Experiment, sources, settings)
nonsense = st.text(max_size=12) | st.sampled_from(
    [
        "",
        "nan",
        "inf",
        "-1",
        "1e999",
        "9" * 5000,
        "[" * 5000,
        "[[[[NaN]],[1]]]",
        '["\\ud800"]',
        '{"sheet":1}',
        "1:2:3",
    ]
)


def query_in(link):
    return dict(parse_qsl(urlsplit(link).query, keep_blank_values=True))


@given(experiments)
def test_a_link_gives_back_its_experiment(experiment):
    link = sharing.link_to("https://lab.example", links.to_query(experiment))
    assert links.from_query(query_in(link)) == (experiment, [])


@given(experiments, nonsense)
@example(Experiment.starting("line"), '["\\ud800"]')
def test_a_bad_parameter_is_named_and_the_rest_still_load(experiment, text):
    whole = links.to_query(experiment)
    for name in whole.keys() - {"dataset"}:
        found, problems = links.from_query(whole | {name: text})
        again = links.to_query(found)
        assert {key for key in whole if again.get(key) != whole[key]} <= {name}
        assert all(name in str(problem).encode().decode() for problem in problems)
        # What is accepted must be fit to write into the next link.
        assert links.from_query(query_in(sharing.link_to("", again))) == (found, [])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("learning_rate", "0"),
        ("learning_rate", "5000"),
        ("steps", "2000000"),
        ("hidden", "999:relu"),
        ("rate_changes", "5"),
        ("optimizer", "newton"),
        ("dataset", "nowhere"),
        ("left_out", '["no such column"]'),
        ("start", "[[[[1],[2]],[0]]]"),
        ("hide", "suggest,rate"),
        ("lang", "xx"),
        ("view", "cinema"),
        ("assignment", "x" * 501),
    ],
    ids=lambda value: value[:14],
)
def test_the_page_names_a_bad_parameter_and_still_has_a_run(session, name, text):
    query = {"seed": "7", name: text}
    found, [problem] = address.experiment(session, query), address.problems(session, query)
    assert name in str(problem)
    assert found == Experiment.starting("line").changed(seed=7)


def test_the_kept_sample_still_means_what_it_did():
    built_in, upload, _ = SAMPLES
    expected = Settings(
        "minmax", False, 0.3, 400, ((100, 0.05),), 32, (Dense(8, "tanh"), Dense(4, "relu")), "adam", "he"
    )
    expected = replace(expected, l2=0.001, precision="float64", cost_form="naive", test_fraction=0.25, seed=7)
    assert links.from_query(query_in(built_in)) == (Experiment(BuiltIn("moons", 200, 0.2, 10), expected), [])
    source = Upload("집값.csv", "0123456789abcdef01234567", ("price",), "regression", ("id",), ("zip",))
    source = replace(source, reading=ReadOptions(separator=";"))
    assert links.from_query(query_in(upload)) == (Experiment(source, Settings(start=(([[0.5]], [1]),))), [])


def race_in(link):
    query, problems = query_in(link), []
    base, link_problems = links.from_query(query)
    lineup = race.read(query["race"], base.settings, problems)
    assert link_problems == problems == []
    return [replace(base, settings=one) for one in lineup]


@given(experiments, st.lists(settings, min_size=1, max_size=5))
def test_a_link_gives_back_its_race(first, others):
    lineup = [first, *(first.changed(**{name: getattr(one, name) for name in race.OWN}) for one in others)]
    assert race_in(sharing.link_to("https://lab.example/compare", sharing.query_of(lineup))) == lineup


def test_the_kept_race_still_means_what_it_did():
    first = Experiment(BuiltIn("iris"), Settings(learning_rate=0.3, seed=2))
    assert race_in(SAMPLES[2]) == [first, first.changed(optimizer="adam", rate_changes=((50, 0.01),))]


def test_a_link_with_a_version_means_off_for_the_later_settings_that_it_lacks(monkeypatch):
    monkeypatch.setitem(STARTING_SETTINGS, "line", Settings(schedule="cosine", clip_norm=1))
    for version in ("1", "2"):
        assert links.from_query({"v": version, "dataset": "line"}) == (Experiment(BuiltIn(), Settings()), [])
    assert links.from_query({"dataset": "line"})[0].settings.schedule == "cosine"


def test_the_sample_of_version_2_keeps_its_meaning():
    link = (ROOT / "tests" / "samples" / "links-v2.txt").read_text("utf-8").strip()
    expected = Settings(
        hidden=(Dense(8, "relu", "batch", 0.2), Dense(4, "linear")),
        learning_rate=0.05,
        steps=300,
        optimizer="adam",
        momentum=0.8,
        beta2=0.99,
        schedule="cosine",
        decay_steps=300,
        warmup=10,
        clip_norm=1,
        class_weights="balanced",
        validation_fraction=0.25,
        patience=40,
        derived=(Derived("square", "x0"), Derived("product", "x0", "x1")),
        weight_edits=((20, 3, 0.5),),
    )
    assert links.from_query(query_in(link)) == (Experiment(BuiltIn("circles"), expected), [])


def test_every_parameter_is_documented():
    manual = (ROOT / "docs" / "formats.md").read_text("utf-8")
    parameters = [*links.PARAMETERS, *presentation.PARAMETERS, *presentation.HIDEABLE, "lesson", "race"]
    assert [name for name in parameters if f"`{name}`" not in manual] == []


def test_an_address_that_only_its_owner_can_open_is_known():
    own = ["localhost:8501", "127.0.0.1", "127.8.0.1", "[::1]:80", "0.0.0.0", "lab.localhost"]
    others = ["192.168.0.4:8501", "lab.example", "localhost.example"]
    assert [host for host in own + others if sharing.is_loopback(f"http://{host}/")] == own
