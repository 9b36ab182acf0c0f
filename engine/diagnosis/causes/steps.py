"""Settings that shorten, carry on or end the steps. Each is of use in measure, and can be overdone."""

from ...settings import Settings
from ...work import Work
from ..case import Case
from ..findings import Cause

# The share of the updates that were clipped, and of the run that a warm-up takes, from which each is a suspect.
MOSTLY_CLIPPED, LONG_WARMUP = 0.5, 0.5
USUAL_MOMENTUM = Settings().momentum


def edited_weight(case: Case) -> Work[None]:
    """Trials have no edits, so the rerun is the experiment."""
    if edits := case.run.settings.weight_edits:
        swept = yield from case.sweep()
        if case.does_well(swept[0], swept) and not case.does_well(case.own, swept):
            case.convict(Cause("edited_weight", step=edits[-1][0]), {"weight_edits": ()})


def schedule_too_slow(case: Case) -> Work[None]:
    settings = case.settings
    if not case.own.is_steady:
        return
    if settings.warmup > LONG_WARMUP * settings.steps:
        cause = Cause("schedule_too_slow", "warmup", warmup=settings.warmup, steps=settings.steps)
        yield from case.question(cause, [{"warmup": 0}])
    if settings.schedule != "constant":
        halfway = settings.steps // 2
        rates = {"rate": settings.learning_rate, "later": case.settings.rate_at(halfway)}
        yield from case.question(
            Cause("schedule_too_slow", "decay", step=halfway, **rates), [{"schedule": "constant"}]
        )


def clipping_too_tight(case: Case) -> Work[None]:
    share = len(case.run.clipped_so_far) / len(case.run.cost)
    if case.own.is_steady and share >= MOSTLY_CLIPPED:
        cause = Cause("clipping_too_tight", share=share, norm=case.settings.clip_norm)
        yield from case.question(cause, [{"clip_norm": None}])


def momentum_too_high(case: Case) -> Work[None]:
    settings = case.settings
    if settings.momentum > USUAL_MOMENTUM and settings.matters("momentum", case.run.data.task):
        yield from case.question(
            Cause("momentum_too_high", momentum=str(settings.momentum)), [{"momentum": USUAL_MOMENTUM}]
        )


def stopped_too_early(case: Case) -> Work[None]:
    run = case.run
    if run.settings.patience and case.own.is_steady and run.last_step < run.settings.steps:
        cause = Cause("stopped_too_early", step=run.last_step, patience=run.settings.patience)
        yield from case.question(cause, [{"patience": None}], on_held_out=True)
