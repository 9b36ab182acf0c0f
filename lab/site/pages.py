"""The frame around every page: the header, messages, and where to find what the site leaves out."""

from collections.abc import Callable
from functools import partial
from typing import Any

from engine import InputError

from .. import address, presentation, sharing
from ..controls.fields import labelled
from . import playground
from .nodes import Content, Node, node
from .paths import link, path
from .visit import Visit


def _lessons(visit: Visit) -> Content:
    # Imported only here, so that the Playground starts sooner.
    from . import lesson

    return lesson.page(visit)


PAGES: dict[str, Callable[[Visit], Content]] = {"playground": playground.page, "lessons": _lessons}


def laid_out(visit: Visit, is_starting: bool = False) -> dict[str, Any]:
    """What static/shell.js shows. While Python `is_starting`, that is the frame alone."""
    visit.handlers, visit.is_waiting = {}, False
    if is_starting:
        body: Content = node("div.starting", visit.progress("site.starting"))
    else:
        try:
            body = PAGES.get(visit.page, _elsewhere)(visit)
        except InputError as problem:
            body = node("p.alert.red", visit.say(labelled(problem)), role="alert")
    if "player" not in visit.handlers:
        visit.stage.leave()
    news = [node("p", visit.say(one), data_key=visit.plain(one)) for one in visit.news]
    history, download = visit.history, visit.download
    visit.history = visit.download = None
    whole = node(
        "div.site.projector" if visit.is_projector else "div.site",
        _header(visit),
        node("div.messages", _messages(visit)),
        node("main", body),
        None if visit.is_projector or visit.page not in PAGES else node("footer", _full_app(visit)),
        node("div.news", news, role="status"),
    )
    return {
        "tree": whole,
        "title": visit.plain("ui.page_title", page=visit.plain(f"ui.page.{visit.page}")),
        "language": visit.session.language,
        "link": link(visit.page, visit.query),
        "history": history,
        # When this changes, the page starts at its top.
        "view": "/".join([visit.page, visit.query.get("lesson", ""), visit.query.get("part", "")]),
        "download": download,
        "words": {name: visit.plain(f"site.{name}") for name in ("starting", "failed", "fault")},
    }


def _to_page(visit: Visit, page: str, name: str, label: str) -> Node:
    query = address.to_page(visit.session, visit.query, page)
    return node(
        "a",
        visit.say(label),
        href=link(page, query),
        aria_current=page == visit.page and "page",
        data_on=visit.on(name, lambda _: visit.go(page, query)),
    )


def _header(visit: Visit) -> Node:
    view = None if visit.is_projector else "projector"
    languages = [
        node(
            "button",
            name,
            type="button",
            lang=code,
            aria_pressed=str(code == visit.session.language).lower(),
            data_on=visit.on(f"language.{code}", partial(_speak, visit, code)),
        )
        for code, name in presentation.LANGUAGES.items()
    ]
    return node(
        "header",
        node("strong.brand", "Descent Lab"),
        node("nav", [_to_page(visit, page, f"page.{page}", f"ui.page.{page}") for page in PAGES]),
        visit.button(
            "projector",
            "ui.projector.enter" if view else "ui.projector.leave",
            lambda: visit.set_parameters(view=view),
            "quiet.to-projector",
        ),
        node("div.segments", languages, role="group", aria_label=visit.plain("ui.language")),
    )


def _speak(visit: Visit, language: str, _: object) -> None:
    visit.set_parameters(lang=language)


def _messages(visit: Visit) -> list[Node]:
    task, problems = presentation.task(visit.query), address.problems(visit.session, visit.query)
    # A dialog shows them itself.
    refusals = [] if visit.dialog else visit.refusals
    return [
        *(node("p.alert.red", visit.say(problem), role="alert") for problem in refusals),
        *([node("p.alert.blue", task)] if task else []),
        *(node("p.alert.orange", visit.say(labelled(problem))) for problem in problems),
    ]


def _full_app(visit: Visit) -> Content:
    if not (app := visit.session.contents.app):
        return visit.say("site.full_app"), " ", visit.say("site.install")
    same = sharing.link_to(f"{app.rstrip('/')}/{path(visit.page).rstrip('/')}", visit.query)
    return visit.say("site.full_app"), " ", node("a", visit.say("site.open_app"), href=same, target="_blank")


def _elsewhere(visit: Visit) -> Node:
    return node(
        "section.card.elsewhere",
        node("h1", visit.say("site.elsewhere", page=visit.plain(f"ui.page.{visit.page}"))),
        node("p", _full_app(visit)),
        node("p", _to_page(visit, "playground", "to-playground", "site.to_playground")),
    )
