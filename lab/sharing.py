"""What the Share dialog offers for a link: its query, the teacher's options, and what to warn of."""

import ipaddress
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlencode, urlsplit

from engine import Experiment, Message
from engine.stored import links

from . import presentation, race, threshold_link
from .presentation import Query

# Common proxies refuse a longer address.
LONGEST_LINK = 8000
_WORDS = ("copy", "copied", "copy_by_hand", "teacher", "hide", "assignment", "example", "long")


def query_of(experiments: Sequence[Experiment], is_race: bool = False) -> dict[str, str]:
    """What to run, without how to show it. Several runs are always a race, and one may be."""
    return race.query(experiments) if is_race or len(experiments) > 1 else links.to_query(experiments[0])


def link_to(address: str, query: Query) -> str:
    parts = urlsplit(address)
    return parts._replace(path=parts.path or "/", query=urlencode(query, safe=":,")).geturl()


def is_loopback(address: str) -> bool:
    """Whether the address leads each person who opens it to their own computer."""
    host = urlsplit(address).hostname or ""
    try:
        number = ipaddress.ip_address(host)
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
    return number.is_loopback or number.is_unspecified


def link_form(address: str, shared: Query, current: Query, language: str) -> dict[str, Any]:
    """For link.js, which adds `hide` and `assignment` as they are typed, so that Copy never lags behind."""

    def words(code: str) -> str:
        return Message(code, limit=LONGEST_LINK).sentence(language)

    kept = {name: current[name] for name in (threshold_link.PARAMETER, "lang") if name in current}
    return {
        "link": link_to(address, {**shared, **kept}),
        "longest": LONGEST_LINK,
        "controls": {control: words(f"sharing.control.{control}") for control in presentation.HIDEABLE},
        "hidden": presentation.hidden(current),
        "task": presentation.task(current),
        "longestTask": presentation.MAX_TASK,
        "words": {name: words(f"sharing.link.{name}") for name in _WORDS},
    }
