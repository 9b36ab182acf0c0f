"""Buttons that open a dialog. What is inside costs nothing until somebody asks for it."""

from collections.abc import Callable
from functools import partial
from urllib.parse import urlsplit

from .. import presentation, sharing
from .nodes import Content, node
from .paths import path
from .visit import Visit


def dialog_button(visit: Visit, name: str, label: str, body: Callable[[], Content]) -> Content:
    button = visit.button(name, label, partial(setattr, visit, "dialog", name))
    if visit.dialog != name:
        return button
    close = partial(setattr, visit, "dialog", None)
    title = node(
        "div.title", node("h2", visit.say(label)), visit.button("close", "site.close", close, "quiet")
    )
    # With the role spelled out, the player leaves the keys alone.
    inside = node(
        "div", title, [node("p.alert.red", visit.say(one), role="alert") for one in visit.refusals], body()
    )
    return button, node("dialog", inside, role="dialog", aria_label=visit.plain(label), data_on="close")


def share_button(visit: Visit, query: presentation.Query) -> Content:
    return dialog_button(visit, "share", "sharing.button", partial(_link, visit, query))


def _link(visit: Visit, query: presentation.Query) -> Content:
    form = sharing.link_form(visit.home + path(visit.page), query, visit.query, visit.session.language)
    local = visit.say("site.loopback", host=urlsplit(visit.home).hostname)
    return (
        node("p", visit.say("sharing.link.about")),
        node("link-form", data=form),
        node("p.alert.orange", local) if sharing.is_loopback(visit.home) else None,
    )
