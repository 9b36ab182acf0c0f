"""From one weight's gradient to its next value: penalties, clipping, the rate in force, and the optimizer."""

from dataclasses import replace

from engine import Message, Settings
from engine.core.descent import Rule
from engine.worked_step import WorkedStep

from .lines import Line, given, line

_VELOCITY = "{β} × {v} + {g}"
_SQUARES = "{β2} × {s} + (1 − {β2}) × {g}²"
_SCALED = "{g} / (√{s} + {ε})"
# How each of an optimizer's memories is renewed, and then its direction.
OPTIMIZERS: dict[str, tuple[str, ...]] = {
    "sgd": ("{g}",),
    "momentum": (_VELOCITY, "{v}"),
    "nesterov": (_VELOCITY, "{g} + {β} × {v}"),
    "adagrad": ("{s} + {g}²", _SCALED),
    "rmsprop": (_SQUARES, _SCALED),
    "adam": (
        "{β} × {m} + (1 − {β}) × {g}",
        _SQUARES,
        "{m} / (1 − {β}^{t}) / (√({s} / (1 − {β2}^{t})) + {ε})",
    ),
}
# Keras has ε in other places.
_SCALED_AS_KERAS = "{g} / √({s} + {ε})"
KERAS_DIRECTIONS = {
    "adagrad": _SCALED_AS_KERAS,
    "rmsprop": _SCALED_AS_KERAS,
    "adam": "{m} / (1 − {β}^{t}) × √(1 − {β2}^{t}) / (√{s} + {ε})",
}
SCHEDULES = {
    "constant": "",
    "step": " × {decay}^floor({k} / {period})",
    "exponential": " × {decay}^({k} / {period})",
    "cosine": " × (1 + cos(π × min({k} / {period}, 1))) / 2",
}


def update_lines(settings: Settings, rule: Rule, worked: WorkedStep, place: int, is_bias: bool) -> list[Line]:
    update, optimizer, letter = worked.update, rule.optimizer, "b" if is_bias else "w"
    lines = _restraints(rule, worked, place, is_bias)
    values = {"β": optimizer.momentum, "β2": optimizer.beta2, "ε": optimizer.epsilon, "t": worked.step + 1}
    values["g"] = update.clipped[place]
    *renewals, direction = OPTIMIZERS[settings.optimizer]
    if settings.conventions == "keras":
        direction = KERAS_DIRECTIONS.get(settings.optimizer, direction)
    memories = zip(optimizer.memories, renewals, update.memory_before, update.memory, strict=True)
    for name, template, before, after in memories:
        lines.append(
            line(name, template, after[place], Message("by_hand.memory"), **values, **{name: before[place]})
        )
        values[name] = after[place]
    if direction not in ("{g}", "{v}"):
        lines.append(line("d", direction, update.direction[place], Message("by_hand.direction"), **values))
        values["d"] = update.direction[place]
        direction = "{d}"
    values |= {letter: worked.parameters[place], "rate": update.rate}
    is_set = any(edit[:2] == (worked.step + 1, place) for edit in settings.weight_edits)
    about = Message("by_hand.then_set") if is_set else None
    template = f"{{{letter}}} − {{rate}} × {direction}"
    return [
        *lines,
        *_rate(settings, worked),
        line(letter, template, update.parameters[place], about, **values),
    ]


def _restraints(rule: Rule, worked: WorkedStep, place: int, is_bias: bool) -> list[Line]:
    update, lines = worked.update, []
    if (rule.l1 or rule.l2) and not is_bias:
        template = "{g}" + " + {L1} × sign({w})" * bool(rule.l1) + " + {L2} × {w}" * bool(rule.l2)
        values = {"g": worked.gradient[place], "w": worked.parameters[place], "L1": rule.l1, "L2": rule.l2}
        lines.append(line("g", template, update.penalized[place], Message("by_hand.penalty"), **values))
    if rule.clip_norm and update.length is not None:
        values = {"g": update.penalized[place], "limit": rule.clip_norm, "length": update.length}
        template = "{g} × min(1, {limit} / ({length} + 1e-6))"
        lines.append(given("length", update.length, Message("by_hand.length")))
        lines.append(line("g", template, update.clipped[place], Message("by_hand.clipping"), **values))
    return lines


def _rate(settings: Settings, worked: WorkedStep) -> list[Line]:
    shaping = SCHEDULES[settings.schedule] + " × min(1, ({k} + 1) / {warmup})" * bool(settings.warmup)
    full = replace(settings, schedule="constant", warmup=0).rate_at(worked.step)
    values = {
        "k": worked.step,
        "decay": settings.decay,
        "period": settings.decay_steps,
        "warmup": settings.warmup,
    }
    scheduled = line(
        "rate", "{full}" + shaping, worked.update.rate, Message("by_hand.schedule"), full=full, **values
    )
    return [scheduled] * bool(shaping)
