"""Lays out the card under the player. ../card.py decides what it says and offers."""

from dataclasses import replace

from engine import Experiment, Message, Upload
from engine.diagnosis import own_code_checks

from .. import card
from ..badges import Badge
from ..player.events import Cue, after_fix
from .nodes import Content, Node, node
from .visit import Visit


def frame(*content: Content) -> Node:
    return node("section.card", content, aria_live="polite")


def _badge(visit: Visit, shown: Badge) -> Node:
    return node(f"span.badge.{shown.colour}", visit.say(shown.label))


def introduction(visit: Visit, experiment: Experiment) -> Content:
    shown = card.introduction(experiment, "hide" not in visit.query, visit.stage.has_ended)
    own = [Message("site.table", file=source.file)] if isinstance(source := experiment.source, Upload) else []
    return frame(
        [node("p", visit.say(sentence)) for sentence in (*own, *shown.sentences)],
        node("p.note", visit.say(shown.credit)) if shown.credit else None,
        _undo(visit, experiment),
    )


def verdict(visit: Visit, experiment: Experiment) -> Content:
    diagnosis = visit.result(("diagnosis", experiment), card.diagnosis_of(visit.session, experiment))
    if diagnosis is None:
        return frame(visit.progress("card.working"))
    run = visit.session.run(experiment)
    shown = card.card_of(experiment, run, diagnosis, has_controls="hide" not in visit.query)
    causes = [
        node("p", node("strong", visit.plain(one.heading).rstrip("."), ". "), visit.say(one.evidence))
        for one in shown.findings
    ]
    more = []
    if shown.fix_parts:
        more.append(_more(visit, Message("card.fix_parts"), _listed(visit, "ul", shown.fix_parts)))
    if len(causes) > 1:
        more.append(_more(visit, Message("card.other_causes", count=len(causes) - 1), causes[1:]))
    if trace := shown.trace:
        there = Cue(play=False, step=trace.step)
        go = visit.button(
            "trace", Message("card.go_to_step", step=trace.step), lambda: visit.stage.cue(there)
        )
        more.append(_more(visit, Message("card.trace"), (_listed(visit, "ol", trace.messages), go)))
    # On a phone the card is out of sight, so its word waits at the foot of the screen, and leads there.
    pointer = node("p.pointer", _badge(visit, replace(shown.badge, label=shown.signpost)), aria_hidden="true")
    return pointer, frame(
        node("p", _badge(visit, shown.badge), [(" ", visit.say(one)) for one in shown.sentences]),
        causes[:1],
        node("p", visit.say(shown.invitation)) if shown.invitation else None,
        node(
            "div.remedy",
            _fix(visit, shown.fix, experiment) if shown.fix else None,
            node("p", visit.say(shown.fix_message)) if shown.fix_message else None,
            _undo(visit, experiment),
        ),
        node("div.more", more),
    )


def own_code(visit: Visit, experiment: Experiment) -> Content:
    run = visit.session.run(experiment)
    about = node("p", visit.say("card.own_code.about", rate=run.settings.learning_rate))
    checks = visit.result(("own_code", experiment), own_code_checks(run.data, run.settings))
    if checks is None:
        return about, visit.progress("card.own_code.working")
    failed = [
        (node("p.alert.red", visit.say(one.message)), node("pre", one.repair)) for one in checks if one.failed
    ]
    passed = [node("p", "✓ ", visit.say(one.message)) for one in checks if not one.failed]
    return about, failed or node("p.alert.green", visit.say("card.own_code.none")), passed


def _listed(visit: Visit, tag: str, messages: list[Message]) -> Node:
    return node(tag, [node("li", visit.say(message)) for message in messages])


def _more(visit: Visit, label: Message, content: Content) -> Node:
    return node("details", node("summary", visit.say(label)), content, data_key=label.code)


def _fix(visit: Visit, button: card.Button, failed: Experiment) -> Node:
    def apply() -> None:
        visit.open(button.target)
        visit.last_fix = failed, button.target
        visit.stage.cue(after_fix(failed, button.target))

    return visit.button("fix", button.label, apply, "primary")


def _undo(visit: Visit, experiment: Experiment) -> Node | None:
    button = card.undo_button(experiment, visit.last_fix)
    return visit.button("undo", button.label, lambda: visit.open(button.target)) if button else None
