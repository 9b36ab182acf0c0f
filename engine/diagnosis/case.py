"""One run under investigation: the causes found so far, and the data and settings that clear them all.

Each cause in `causes/` looks for its symptom, experiments, and hands its remedy to `convict`. The next cause is
then tried with that remedy in place, so that it is blamed only for what remains.
"""

from dataclasses import replace
from typing import Any

from ..data.remedies import DataChange
from ..runs.run import Run
from ..settings import Settings
from ..work import Work
from .comparing import CLEAR, CLOSE
from .findings import Cause
from .outcomes import Ending
from .rates import best_of, ranked
from .stretches import at_fault
from .trials import Trial, Trials, measure
from .wild_values import WildValues

type Changes = dict[str, Any]

# How far a trial may fall short of the best one and still do well: in R², in accuracy, and in its share of the
# baseline's cost.
SHORTFALL_IN_FIT, SHORTFALL_IN_ACCURACY, SHORTFALL_IN_COST = 0.075, 0.1, 0.45
# On fewer rows than this, accuracy moves in jumps that are too large to mean anything, and a closer cost decides.
JUMPY_ROWS, JUMPY_SHORTFALL_IN_COST = 20, 0.2
# A cost is clearly lower by this share of itself, or by CLEAR of the baseline.
CLEARLY_LOWER = 0.1
# A slow run may be given this many times the steps, up to a limit. A short one is always taken to be slow.
MORE_STEPS, MOST_STEPS, SHORT_RUN = 10, 5000, 100


class Case:
    def __init__(self, run: Run, ended: Ending) -> None:
        self.run, self.wild = run, WildValues.find(run.data, run.settings)
        self.trials = Trials(run.data, run.settings, self.wild.rows)
        self.own = measure(run, run.settings, ended, self.trials.by_class)
        self.settings = replace(
            run.settings, learning_rate=at_fault(run).rate, rate_changes=(), weight_edits=()
        )
        self.data_fix = DataChange()
        self.causes: list[Cause] = []
        self.remedies: set[str] = set()  # the fields that clear a cause, as against those that only help
        self.side_effects: set[str] = set()  # causes that only followed from the others
        self.offers: list[Trial] | None = None  # candidates for the fix, where a sweep of rates will not do

    def convict(
        self,
        cause: Cause,
        remedy: Changes | None = None,
        data_fix: DataChange | None = None,
        offers: list[Trial] | None = None,
    ) -> None:
        self.causes.append(cause)
        self.settings, self.offers = self.settings.changed(**remedy or {}), offers
        self.remedies |= set(remedy or ())
        if data_fix:
            self.data_fix, self.trials = data_fix, self.trials.with_data(data_fix)
            self._forget_start(bool(data_fix.left_out))

    def convict_score(self, cause: Cause, data_fix: DataChange) -> None:
        """A score that is not real is mended once training works. Until then it is only pointed out."""
        if self.causes:
            self.causes.append(cause)
        else:
            self.convict(cause, data_fix=data_fix)

    def split_anew(self) -> None:
        """After a remedy that changes which rows train."""
        self._forget_start()
        self.wild = WildValues.find(self.run.data, self.settings)
        self.trials = Trials(self.run.data, self.settings, self.wild.rows)

    def _forget_start(self, has_other_inputs: bool = False) -> None:
        """Given weights fit only one set of inputs, and other rows may hold other categories."""
        if has_other_inputs or self.run.data.labels:
            self.settings = self.settings.with_drawn_weights()

    def given_time(self, settings: Settings) -> Work[list[Trial]]:
        """The rates, the most advisable first. With more steps, if even the best is still far from its goal."""
        swept = yield from self.trials.sweep(settings)
        best = best_of(swept)
        is_far = not best.is_healthy or (best.ending.gap or 0) > CLOSE * best.ending.baseline
        is_far |= settings.steps < SHORT_RUN and best.left > CLEAR
        if is_far and best.steps == settings.steps < MOST_STEPS:
            longer = yield from self.trials.sweep(
                replace(settings, steps=min(MOST_STEPS, MORE_STEPS * settings.steps))
            )
            if best_of(longer).is_healthy and (not best.is_healthy or best_of(longer).fit > best.fit + CLOSE):
                return ranked(longer)
        return ranked(swept)

    def sweep(self, **changes: Any) -> Work[list[Trial]]:
        return self.trials.sweep(self.settings.changed(**changes))

    def as_it_stands(self) -> Work[Trial]:
        """The run itself, or its rerun where that is the fairer match for other trials."""
        rerun, own = (yield from self.sweep())[0], self.own
        changed = self.causes or self.settings.cost_form != self.run.settings.cost_form
        # Trials have fewer rows, which can be so much easier to fit that they outshine a perfect run.
        easier = (
            own.is_healthy and rerun.is_healthy and rerun.fit > own.fit and self.settings == self.run.settings
        )
        return rerun if changed or easier else own

    def at_its_best(self) -> Work[Settings]:
        """The settings so far, at a rate that suits them."""
        if not self.causes and self.own.is_healthy:
            return self.settings
        swept = yield from self.sweep()
        return (ranked(swept) or swept)[0].settings

    def does_well(self, trial: Trial, among: list[Trial]) -> bool:
        # Held-out rows choose a network's rival, since any faster rate fits the training rows better.
        best = (ranked(among) or among)[0] if trial.settings.hidden else best_of(among)
        shortfall = SHORTFALL_IN_ACCURACY if self.run.data.classes else SHORTFALL_IN_FIT
        jumpy = self.run.data.classes and self.trials.rows < JUMPY_ROWS
        fits = trial.fit >= best.fit - shortfall or (
            jumpy and trial.left <= best.left + JUMPY_SHORTFALL_IN_COST
        )
        return trial.is_healthy and bool(fits) and trial.left <= best.left + SHORTFALL_IN_COST

    def question(
        self,
        cause: Cause,
        remedies: list[Changes],
        glaring: bool = False,
        needs_gain: bool = False,
        on_held_out: bool = False,
    ) -> Work[None]:
        """The usual experiment: sweep the rates with each remedy, the smallest first, and convict if it cures.

        It cures if no rate does as well without it, or if the run fails and does well with it at the same rate.
        A `glaring` fault is to blame even if the rate must change too. One that `needs_gain` has only the first way.
        One that is meant to hold the fit back must lose `on_held_out` rows.
        """
        tried: list[tuple[Changes, list[Trial]]] = []
        for remedy in remedies:
            if self.settings.changed(**remedy) != self.settings:
                tried.append((remedy, (yield from self.sweep(**remedy))))
        if not tried:
            return
        top = max(best_of(swept).fit for _, swept in tried)
        remedy, after = next(one for one in tried if best_of(one[1]).fit >= top - CLOSE)
        before, now = (yield from self.sweep()), (yield from self.as_it_stands())
        gain = best_of(after).fit - max(best_of(before).fit, now.fit if now.is_steady else -float("inf"))
        # A closer fit that held-out rows do not share is only more memory.
        shared = _top_held_out(after) - _top_held_out(before)
        works = best_of(after).is_steady and max(gain, shared) >= -CLEAR
        cures = works and not self.does_well(now, before) and (glaring or self.does_well(after[0], after))
        if now.is_steady and before[0].is_steady:
            # A change that only turns a crawl into a rest, at much the same cost, has cured nothing.
            cures = cures and is_clearly_lower(best_of(after), before[0])
        if on_held_out:
            cures = cures and after[0].held_out >= before[0].held_out + CLEAR
        if (gain >= CLEAR and shared >= CLOSE) or (cures and not needs_gain):
            self.convict(cause, remedy)


def is_clearly_lower(one: Trial, other: Trial) -> bool:
    return one.left < other.left - min(CLEAR, CLEARLY_LOWER * other.left)


def _top_held_out(trials: list[Trial]) -> float:
    return max((trial.held_out for trial in trials if trial.is_steady), default=-float("inf"))
