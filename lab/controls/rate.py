"""The one control for the learning rate. The player draws it (../player/static/rate.js) from `control`."""

import math
from typing import Any

import numpy as np

from engine import Experiment, Message, Settings, stable_rate
from engine.diagnosis import suggesting_rate
from engine.messages import format_number
from engine.settings import HIGHEST_RATE, LOWEST_RATE
from engine.stability import is_exact
from engine.wording import DIGITS
from engine.work import Work

from ..session import Session, family

LOWEST_STOP, LOWEST_RAW_STOP = 1e-6, 1e-15
# The slider reaches this far below a stable limit, so that "too small" can be tried too.
BELOW_LIMIT = 1e-3
_LADDER = [float(f"{digit}e{power}") for power in range(-30, 4) for digit in (1, 2, 5)]


def control(
    session: Session,
    experiment: Experiment,
    shows_limit: bool | None = None,
    from_here: bool = True,
    suggests: bool = True,
) -> dict[str, Any]:
    """The scene's "rate". It emits "rate" and, if it `suggests`, "suggest": see ../player/events.py.

    The stable limit gives as much away as a suggestion, so by default it shows only beside one.
    """
    settings, limit = experiment.settings, stable_limit(session, experiment)
    rates, language = stops(settings, limit), session.language
    words = {
        name: Message(f"controls.rate.{name}").sentence(language)
        for name in ("typed", "suggest", "since", "start", "here", "now")
    }
    made = {
        "labels": words
        | {
            "name": Message("ui.field.learning_rate").sentence(language),
            "help": Message("ui.help.learning_rate").sentence(language),
            "about": Message("controls.rate.about").sentence(language),
        },
        "stops": [{"rate": rate, "text": format_number(rate, DIGITS).replace(",", "")} for rate in rates],
        # From which step on each stop is in force.
        "stretches": [
            (since, rates.index(rate))
            for since, rate in ((0, settings.learning_rate), *settings.rate_changes)
        ],
        "fromHere": from_here,
        "suggests": suggests,
        "limit": None,
    }
    if limit and (suggests if shows_limit is None else shows_limit):
        exact = is_exact(session.dataset(experiment.source), settings)
        made["limit"] = {
            "share": float(np.interp(math.log(limit), np.log(rates), np.linspace(0, 1, len(rates)))),
            "exact": exact,
            "text": Message(f"controls.rate.{'limit' if exact else 'caution'}", limit=limit).sentence(
                language
            ),
        }
    return made


def stops(settings: Settings, limit: float | None = None) -> list[float]:
    """1, 2 and 5 in each decade, and every rate that the run uses. Raw columns need far smaller rates."""
    own = [settings.learning_rate, *(rate for _, rate in settings.rate_changes)]
    usual = LOWEST_RAW_STOP if settings.normalization == "none" else LOWEST_STOP
    # There is always a stop to the left, unless the rate is the lowest of all.
    lowest = max(LOWEST_RATE, min(usual, (limit or 1) * BELOW_LIMIT, min(own) / 10))
    return sorted({*own, *(rate for rate in _LADDER if lowest <= rate <= HIGHEST_RATE)})


def changes(settings: Settings, rate: float, since: int = 0) -> dict[str, Any]:
    """The rate from that step on. Later changes no longer apply."""
    if not since:
        return {"learning_rate": rate, "rate_changes": ()}
    earlier = tuple(change for change in settings.rate_changes if change[0] < since)
    is_in_force = rate == (earlier[-1][1] if earlier else settings.learning_rate)
    return {"rate_changes": earlier if is_in_force else (*earlier, (since, rate))}


def suggestion(session: Session, experiment: Experiment) -> Work[float]:
    """A rate that works, found by a sweep."""
    plain = experiment.changed(learning_rate=1.0, rate_changes=())
    work = suggesting_rate(session.dataset(plain.source), plain.settings)
    return session.cache_for(plain.source).remembering(("suggestion", plain), work)


def stable_limit(session: Session, experiment: Experiment) -> float | None:
    plain = family(experiment.changed(learning_rate=1.0))
    data = session.dataset(plain.source)
    (limit,) = session.remembered(
        plain.source, ("limit", plain), lambda: [stable_rate(data, plain.settings)], 3000
    )
    return limit if limit and math.isfinite(limit) else None
