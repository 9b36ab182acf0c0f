"""A race: several runs on the same data, split and first weights. The `race` parameter lists them."""

from collections.abc import Sequence

from engine import Experiment, InputError, Settings
from engine.races import LINEUPS
from engine.stored import links, saved

from . import presentation
from .presentation import Query

MOST_RUNS = saved.MAX_RUNS  # so that any race can be saved
# A line-up is another way to set a control, so it goes when a link hides that control.
_VARIES = {"rates": "learning_rate", "normalizations": "normalization"}
# These come from the link's own experiment, and so are the same for every run.
SHARED = ("seed", "test_fraction", "shuffle_split", "start")
OWN = tuple(name for name in links.SETTINGS if name not in SHARED)


def offered_lineups(link: Query) -> list[str]:
    return [name for name in LINEUPS if not presentation.hides(link, _VARIES.get(name, "settings"))]


def offers_map(link: Query) -> bool:
    """A click on the map sets the rate and the normalization."""
    return not any(presentation.hides(link, control) for control in _VARIES.values())


def lineup_name(link: Query) -> str | None:
    """The ready-made line-up that the link asks for, or else the first on offer. None if it lists runs."""
    name = link.get("race") or next(iter(offered_lineups(link)), None)
    return name if name in LINEUPS else None


def listed(link: Query, base: Settings, problems: list[InputError]) -> list[Settings]:
    """The runs that the link lists, if it does."""
    return read(link["race"], base, problems) if link.get("race") and not lineup_name(link) else []


def with_pinned(link: Query, settings: Settings) -> list[Settings]:
    if len(pinned := listed(link, settings, [])) >= MOST_RUNS:
        raise InputError("compare.full", limit=MOST_RUNS)
    return [*pinned, settings]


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
