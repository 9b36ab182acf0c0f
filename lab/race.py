"""A race: several runs on the same data, split, first weights and batches. The `race` parameter lists them."""

from collections.abc import Sequence

from engine import Experiment, InputError, Settings

from . import links

MOST_RUNS = 6
DEFAULT_LINEUP = "rates"
# These come from the link's own experiment, and so are the same for every run.
SHARED = ("seed", "test_fraction", "shuffle_split", "batch_size", "start")
OWN = tuple(name for name in links.SETTINGS if name not in SHARED)


def query(experiments: Sequence[Experiment]) -> dict[str, str]:
    """The whole query of a link to this race."""
    base = next((one for one in experiments if one.settings.start), experiments[0])
    return links.to_query(base) | {"race": write([one.settings for one in experiments])}


def write(lineup: Sequence[Settings]) -> str:
    """The first run in full, so that it does not follow later edits. The others, by how they differ from it."""
    first = lineup[0]
    return "|".join(
        ";".join(
            f"{name}={links.write_field(name, getattr(settings, name))}"
            for name in OWN
            if index == 0 or name == "learning_rate" or getattr(settings, name) != getattr(first, name)
        )
        for index, settings in enumerate(lineup)
    )


def read(text: str, base: Settings, problems: list[InputError]) -> list[Settings]:
    entries = [
        dict(pair.partition("=")[::2] for pair in entry.split(";")) for entry in text.split("|", MOST_RUNS)
    ]
    if len(entries) > MOST_RUNS:
        problems.append(InputError("compare.too_many", limit=MOST_RUNS))
    lineup = []
    for entry in entries[:MOST_RUNS]:
        if unknown := [name for name in entry if name not in OWN]:
            problems.append(InputError("compare.not_a_field", names=unknown, choices=OWN))
        own = {name: value for name, value in (entries[0] | entry).items() if name in OWN}
        lineup.append(links.read_settings(base, own, problems))
    return lineup
