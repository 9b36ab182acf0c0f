"""The plotly.js that ships inside the plotly package, made to start sooner.

As shipped, it keeps the page busy for most of a second. Two small edits of its outermost lines save most of that.
A release that is laid out otherwise matches neither, and is served as it is.
"""

import re
from importlib.resources import files

# Its last statement sets up some fifty kinds of trace, maps and WebGL among them: X.register([a(),b(),...]).
_EVERY_KIND = re.compile(rb"\.register\(\[((?:[\w$]+\(\),){30,}[\w$]+\(\))\]\)")
_OPENING, _CLOSING = b'this, () => {\n"use strict"', b"\n}));"


def plotly_js() -> bytes:
    shipped = (files("plotly") / "package_data" / "plotly.min.js").read_bytes()
    return _compiled_early(_registering_late(shipped))


def _registering_late(code: bytes) -> bytes:
    """static/chart.js registers from `Plotly.unregistered` when a chart needs a kind."""
    return _EVERY_KIND.sub(lambda found: b".unregistered=[%s]" % found[1].replace(b"()", b""), code)


def _compiled_early(code: bytes) -> bytes:
    """Browsers compile a function in parentheses while it downloads. Any other waits for the page's own thread."""
    if _OPENING not in code or not code.rstrip().endswith(_CLOSING):
        return code
    opened = code.replace(_OPENING, b'this, (function () {\n"use strict"', 1)
    return opened.rstrip().removesuffix(b";") + b");\n"
