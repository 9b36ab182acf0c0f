"""What a link says about how to show things, rather than what to run: language, view, hidden controls and task."""

from collections.abc import Mapping

from engine import InputError

type Query = Mapping[str, str]

# These follow the visitor from page to page.
PARAMETERS = ("lang", "view", "hide", "assignment")
LANGUAGES = {"en": "English", "ko": "한국어"}
MAX_TASK = 500
# What a teacher's link can hide. "settings" stands for every setting that has no entry of its own.
HIDEABLE = ("dataset", "normalization", "learning_rate", "suggest", "hidden", "settings", "diagnosis")
_HIDDEN_WITH = {"left_out": "dataset", "rate_changes": "learning_rate", "suggest": "learning_rate"}


def part_of(query: Query) -> dict[str, str]:
    return {name: query[name] for name in PARAMETERS if name in query}


def language(query: Query, browser_locale: str | None = None) -> str:
    """The link's `lang`, or else the browser's language."""
    wishes = (wish[:2].lower() for wish in (query.get("lang"), browser_locale) if wish)
    return next((wish for wish in wishes if wish in LANGUAGES), "en")


def is_projector(query: Query) -> bool:
    return query.get("view") == "projector"


def task(query: Query) -> str:
    return query.get("assignment", "")[:MAX_TASK]


def hidden(query: Query) -> list[str]:
    """The entries of HIDEABLE that the link names."""
    named = query.get("hide", "").split(",")
    return [control for control in HIDEABLE if control in named]


def hides(query: Query, control: str, page: str = "playground") -> bool:
    """`control` is an entry of HIDEABLE, or the name of any setting.

    A lesson shows only the controls that its question needs, so it hides none.
    """
    entries = {control if control in HIDEABLE else None, _HIDDEN_WITH.get(control)} - {None}
    return page != "lessons" and not (entries or {"settings"}).isdisjoint(hidden(query))


def problems(query: Query) -> list[InputError]:
    given = [("lang", query.get("lang", "")[:2].lower(), tuple(LANGUAGES))]
    given += [("view", query.get("view", ""), ("projector",))]
    given += [("hide", control, HIDEABLE) for control in query.get("hide", "").split(",")[: len(HIDEABLE)]]
    found = [
        InputError("settings.not_a_choice", name=name, value=value, choices=known)
        for name, value, known in given
        if value and value not in known
    ]
    if len(query.get("assignment", "")) > MAX_TASK:
        found.append(InputError("ui.link.long_assignment", limit=MAX_TASK))
    return found
