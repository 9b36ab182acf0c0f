"""A model that was brought in can have more first weights than an address holds.

The session then keeps them, like an uploaded file, and the address has their digest.
"""

from urllib.parse import quote_plus

from engine import InputError
from engine.experiment import digest_of

from .presentation import Query
from .session import Session

# The server refuses a request whose address and headers pass 64 KiB.
LONGEST_START = 48_000
_KEPT = "kept-"


def fits(query: Query) -> bool:
    start = query.get("start", "")
    return len(start) <= LONGEST_START and len(quote_plus(start)) <= LONGEST_START


def shortened(session: Session, query: Query) -> dict[str, str]:
    if fits(query):
        return dict(query)
    name = _KEPT + digest_of(query["start"].encode())
    session.starts[name] = query["start"]
    return {**query, "start": name}


def spelled_out(session: Session, query: Query) -> tuple[dict[str, str], list[InputError]]:
    if not (name := query.get("start", "")).startswith(_KEPT):
        return dict(query), []
    if name in session.starts:
        return {**query, "start": session.starts[name]}, []
    return {**query, "start": "none"}, [InputError("ui.link.lost_start")]
