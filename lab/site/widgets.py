"""A form element for each control that ../controls describes."""

from collections.abc import Callable, Iterable
from typing import Any

from ..controls.fields import Control, Row
from .nodes import Node, node
from .visit import Visit

type Apply = Callable[[str, Any], object]


def rows(visit: Visit, controls: Iterable[Row], apply: Apply) -> list[Node]:
    """`apply` is called with a control's name and its new value."""
    return [
        node("div.row", [widget(visit, control, apply) for control in row], data_key=row[0].name)
        for row in controls
    ]


def widget(visit: Visit, control: Control, apply: Apply) -> Node:
    # Options go by their labels, which stay the same when the list around them changes.
    values = {visit.plain(option.label): option.value for option in control.options}

    def chosen(given: Any) -> None:
        if control.kind == "several":
            label, is_ticked = given
            others = [one for one in control.value if one != values.get(label)]
            given = others + [values[label]] * (is_ticked and label in values)
        elif (control.unset or control.takes_others) and given == "":
            given = None
        elif isinstance(given, str):
            given = values.get(given, given)
        apply(control.name, given)

    name, label = visit.on(f"control.{control.name}", chosen), visit.say(control.label)
    common: dict[str, Any] = {
        "data_on": name,
        "disabled": control.disabled,
        "aria_label": visit.plain(control.label),
    }
    if control.kind == "button":
        return node("button.quiet", label, type="button", **common)
    title = node("span.name", label, _help(visit, control))
    if control.kind == "switch":
        box = node("input", type="checkbox", checked=control.value, **common)
        return node("label.field.switch", box, title)
    if control.kind == "several":
        boxes = [
            node(
                "label",
                node("input", type="checkbox", name=text, checked=one in control.value, data_on=name),
                text,
            )
            for text, one in values.items()
        ]
        listed = node("div.several", boxes, role="group", aria_label=common["aria_label"])
        return node("div.field", title, listed)
    if control.kind == "number":
        return node("label.field", title, _number(visit, control, common))
    shown = next(text for text, value in values.items() if value == control.value)
    listed = node("select", [node("option", text, value=text) for text in values], value=shown, **common)
    if control.takes_others:
        typed = common | {"aria_label": visit.plain("site.typed", label=control.label)}
        listed = node("span.pair", listed, _number(visit, control, typed))
    return node("label.field", title, listed)


def _number(visit: Visit, control: Control, attributes: dict[str, Any]) -> Node:
    """The engine checks every range, and says what is wrong."""
    written = "" if control.value is None else f"{control.value:.15g}"
    empty = visit.plain(control.unset) if control.unset else None
    return node("input", type="number", value=written, step=control.stride, placeholder=empty, **attributes)


def _help(visit: Visit, control: Control) -> Node | None:
    if not control.help:
        return None
    text = node("span.tip", visit.say(control.help), role="tooltip")
    return node("span.help", "?", text, tabindex=0, role="note")
