"""No setting undoes a value that is simply wrong, so the experiment is to treat it as not known."""

from dataclasses import replace

from ...data.remedies import DataChange
from ...messages import format_number
from ...wording import DIGITS
from ...work import Work
from ..case import Case
from ..comparing import CLEAR, CLOSE, gain
from ..findings import Cause
from ..rates import ranked
from ..yardsticks import careful

# A value this far out needs less of a gain to convict it, since it cannot be real.
ABSURD_OUTLIER = 100


def missing_value_code(case: Case) -> Work[None]:
    if not (codes := case.wild.codes):
        return
    change = DataChange(gaps=tuple((code.column, code.value) for code in codes))
    yardstick, plainest = careful(case.settings), codes[0]
    before = yield from case.trials.thoroughly(yardstick)
    after = yield from case.trials.with_data(change).thoroughly(yardstick)
    gained = gain(before.answers, after.answers)
    if gained.reaches(CLOSE) or gained.size >= CLEAR or (plainest.is_plain and gained.size > -CLOSE / 2):
        low, high = plainest.real_range
        cause = Cause(
            "missing_value_code",
            "evidence" if len(codes) == 1 else "several",
            column=plainest.column,
            value=format_number(plainest.value, DIGITS),
            rows=len(plainest.rows),
            least=low,
            most=high,
            columns=list(dict.fromkeys(code.column for code in codes[1:])),
        )
        case.convict(cause, data_fix=change)


def outlier(case: Case) -> Work[None]:
    if (wild := case.wild.outlier) is None:
        return
    gaps = dict.fromkeys((wild.column, float(value)) for value in wild.values)
    change = replace(case.data_fix, gaps=(*case.data_fix.gaps, *gaps))
    tamed = case.trials.with_data(change)
    without = yield from tamed.sweep(case.settings)
    if not ranked(without):
        return
    before = yield from case.trials.thoroughly((yield from case.at_its_best()))
    after = yield from tamed.thoroughly(ranked(without)[0].settings)
    gained = gain(before.answers, after.answers)
    upsets = without[0].is_healthy and not (yield from case.sweep())[0].is_steady
    if not (upsets or (gained.size >= CLOSE if wild.factor > ABSURD_OUTLIER else gained.reaches(CLEAR))):
        return
    cause = Cause(
        "outlier",
        "evidence" if len(wild.rows) == 1 else "several",
        column=wild.column,
        row=int(case.run.data.row_numbers[wild.rows[0]]),
        value=float(wild.values[0]),
        median=wild.median,
        rows=len(wild.rows),
    )
    # Robust scaling keeps the table as it is, so it is the better remedy where it does as well.
    for best in ranked((yield from case.sweep(normalization="robust")))[:1]:
        robust = yield from case.trials.thoroughly(best.settings)
        if (
            robust.is_healthy
            and robust.held_out >= after.held_out - CLOSE
            and case.settings.normalization != "robust"
        ):
            return case.convict(cause, {"normalization": "robust"})
    case.convict(cause, data_fix=change)
