"""Lays out the list of lessons, and handing in."""

from functools import partial

from engine.work import finish

from .. import presentation
from ..lessons import contents, progress
from ..lessons.place import Place
from .dialogs import dialog_button
from .nodes import Content, Node, node
from .paths import link
from .visit import Visit


def go(visit: Visit, place: Place | None) -> None:
    """None leads to the list of lessons."""
    visit.go("lessons", _query(visit, place))


def link_to(
    visit: Visit, tag: str, name: str, place: Place | None, *content: Content, **more: object
) -> Node:
    handler = visit.on(name, lambda _: go(visit, place))
    return node(tag, content, href=link("lessons", _query(visit, place)), data_on=handler, **more)


def _query(visit: Visit, place: Place | None) -> dict[str, str]:
    return (place.query() if place else {}) | presentation.part_of(visit.query)


def page(visit: Visit) -> Node:
    weeks = contents.weeks(visit.session)
    label, place = contents.way_in(weeks)
    opening = node(
        "div.list-head",
        node("div", node("h1", visit.say("ui.page.lessons")), node("p", visit.say("lessons.list.about"))),
        visit.button("way-in", label, partial(go, visit, place), "primary"),
        hand_in_button(visit),
    )
    listed = [
        node("section", node("h2", visit.say(week.title)), [_entry(visit, entry) for entry in week.entries])
        for week in weeks
    ]
    return node("div.lesson-list", opening, node("div.weeks", listed))


def _entry(visit: Visit, entry: contents.Entry) -> Node:
    lesson = entry.place.lesson
    if entry.done == len(lesson.parts):
        state = node("span.badge.green", visit.say("lessons.list.done"))
    else:
        state = node(
            "span.note", visit.say("lessons.list.progress", done=entry.done, parts=len(lesson.parts))
        )
    inside = node("strong", entry.heading), state if entry.done else None, node("span.summary", entry.summary)
    return link_to(visit, "a.entry", f"lesson.{lesson.slug}", entry.place, inside)


def hand_in_button(visit: Visit) -> Content:
    return dialog_button(visit, "hand-in", "lessons.hand_in.button", partial(_hand_in, visit))


def _hand_in(visit: Visit) -> Content:
    naming = visit.on("student", partial(setattr, visit, "student"))
    box = node(
        "input", type="text", value=visit.student, maxlength=progress.MAX_NAME, data_on=naming, autofocus=True
    )
    forget = node(
        "details",
        node("summary", visit.say("lessons.hand_in.forget")),
        node("p", visit.say("lessons.hand_in.forget_about")),
        visit.button("forget", "lessons.hand_in.forget_now", visit.session.progress.clear),
    )
    return (
        node("p", visit.say("lessons.hand_in.about")),
        node("p", visit.say(progress.so_far(visit.session))),
        None if visit.is_kept else node("p.alert.orange", visit.say("lessons.hand_in.not_kept")),
        node(
            "div.row",
            node("label.field", node("span.name", visit.say("lessons.hand_in.name")), box),
            visit.button("download", "lessons.hand_in.download", partial(_download, visit), "primary"),
        ),
        node("div.more", forget),
    )


def _download(visit: Visit) -> None:
    content = finish(progress.handing_in(visit.session, visit.student))
    visit.download = progress.file_name(visit.student), content.decode()
