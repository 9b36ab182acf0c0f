"""The experiments. Clear each suspect in turn, keep the changes that help, and only then blame the rate."""

from dataclasses import replace

import numpy as np

from ..runs.run import Run, training
from ..settings import Dense, Settings
from ..stability import is_exact, stable_rate
from ..work import Work, part
from .bench import CLOSE, Bench, Trial, best_of
from .findings import Cause
from .suspects import Suspect, outlier_cause, suspects
from .symptoms import Outlier

# A gain in accuracy or R² that is worth a word.
CLEAR = 0.05


class Inquiry:
    """After `conduct`: the causes, and the trials of the settings that clear them all."""

    def __init__(self, run: Run, own: Trial, bench: Bench, outlier: Outlier | None) -> None:
        self.run, self.own, self.bench, self.outlier = run, own, bench, outlier
        # The rate that the run ended on is the one on trial.
        last_step = run.settings.steps - 1 if run.diverged_at is None else max(0, run.diverged_at - 1)
        self.settings = replace(run.settings, learning_rate=run.settings.rate_at(last_step), rate_changes=())
        self.causes: list[Cause] = []
        self.trials: list[Trial] = []

    def conduct(self) -> Work[None]:
        log_of_zero = yield from part(self._log_of_zero(), 0, 0.1)
        self.trials = yield from part(self.bench.sweep(self.settings), 0.1, 0.3)
        if log_of_zero and self._does_well(self.trials[0]):
            self.causes.append(log_of_zero)
        lineup = list(suspects(self.run, self.outlier))
        for index, suspect in enumerate(lineup):
            yield from part(
                self._question(suspect),
                0.3 + 0.4 * index / len(lineup),
                0.3 + 0.4 * (index + 1) / len(lineup),
            )
        self._question_rate()
        if set(self.causes) <= {"outlier", "rate_too_high", "rate_too_low"}:
            yield from part(self._question_outlier(), 0.7, 0.8)
        if log_of_zero and log_of_zero not in self.causes:
            self.causes.append(log_of_zero)
        if not self.causes or (self.trials and best_of(self.trials).left > 0.9):
            yield from part(self._question_model(), 0.8, 1)
        elif self.trials and (
            not best_of(self.trials).is_healthy
            or (best_of(self.trials).ending.gap or 0) > CLOSE * self.own.ending.baseline
        ):
            yield from part(self._push_further(), 0.8, 1)

    def _does_well(self, trial: Trial, trials: list[Trial] | None = None) -> bool:
        best = best_of(trials or self.trials)
        # Accuracy moves in jumps, and on a tiny table the jumps are too large to mean anything.
        tiny = len(self.bench.fit_rows) < 20 and trial.left <= best.left + 0.2
        margin = 1.5 * CLEAR if not self.run.data.classes else 1 if tiny else 2 * CLEAR
        return trial.is_healthy and trial.fit >= best.fit - margin and trial.left <= best.left + 0.45

    def _as_it_stands(self) -> Trial:
        """The run itself, or its rerun on the bench where that is the fairer match for the other trials."""
        rerun = self.trials[0]
        changed = self.causes or self.settings.cost_form != self.run.settings.cost_form
        # The bench has fewer rows, which can be so much easier to fit that they outshine a perfect run.
        easier = self.own.is_healthy and rerun.is_healthy and rerun.fit > self.own.fit
        return rerun if changed or easier else self.own

    def _log_of_zero(self) -> Work[Cause | None]:
        """Whether the very same steps stay finite when the cost is worked out in the stable form."""
        step = self.run.diverged_at
        if step is None or self.settings.cost_form != "naive" or not self.run.data.classes:
            return None
        twin = Run(self.run.data, replace(self.run.settings, cost_form="stable", steps=step + 1))
        yield from training([twin])
        self.settings = replace(self.settings, cost_form="stable")
        return Cause("log_of_zero", step=step) if twin.diverged_at is None else None

    def _question(self, suspect: Suspect) -> Work[None]:
        before, best_before = self._as_it_stands(), best_of(self.trials)
        failing = not self._does_well(before)
        found: tuple[Settings, list[Trial]] | None = None
        for remedy in suspect.remedies:
            if (changed := self.settings.changed(**remedy)) == self.settings:
                continue
            trials = yield from self.bench.sweep(changed)
            if found is None or best_of(trials).fit > best_of(found[1]).fit + CLOSE:
                found = changed, trials
        if found is None:
            return
        best = best_of(found[1])
        gain = best.fit - max(best_before.fit, before.fit if before.is_steady else -np.inf)
        works = best.is_steady and gain >= -CLEAR
        same_rate_works = self._does_well(found[1][0], found[1])
        if suspect.needs_gain:
            guilty = gain >= CLEAR
        else:
            guilty = gain >= CLEAR or (failing and works and (suspect.glaring or same_rate_works))
        if suspect.restrains and before.is_steady:
            may_memorize = best.held_out_cost is None and self.run.model.size > len(self.bench.fit_rows) / 2
            guilty &= before.left > 0.9 if may_memorize else best.held_out >= best_before.held_out + CLEAR
        if guilty:
            self.causes.append(suspect.cause)
            self.settings, self.trials = found

    def _question_rate(self) -> None:
        now, best, rate = self._as_it_stands(), best_of(self.trials), self.settings.learning_rate
        if self._does_well(now):
            return
        data, better = self.run.data, best.settings.learning_rate
        lower = [trial for trial in self.trials if trial.settings.learning_rate < rate and trial.is_steady]
        if not now.is_steady and (lower or not best.is_steady):
            limit = stable_rate(data, self.settings) if is_exact(data, self.settings) else None
            wording = (
                "limit"
                if limit and rate >= limit
                else "explodes"
                if now.ending.outcome == "diverged"
                else "bounces"
            )
            self.causes.append(Cause("rate_too_high", wording, rate=rate, limit=limit))
        elif best.left < now.left - min(CLEAR, 0.1 * now.left) or not now.is_steady:
            # Scaling moves the whole range of good rates, so the old rate is no separate fault.
            if better > rate and "unscaled_inputs" not in self.causes and not self._speed_only_memorizes():
                self.causes.append(Cause("rate_too_low", rate=rate, better=better, steps=self.settings.steps))
            # A penalty raises the cost on purpose, and a slower run has merely not got that far.
            elif better < rate and not (now.is_steady and (self.settings.l1 or self.settings.l2)):
                self.causes.append(Cause("rate_too_high", "bounces", rate=rate))

    def _speed_only_memorizes(self) -> bool:
        """A network can always lower its training cost further. That is no gain, if held-out rows lose by it."""
        own, *others = self.trials
        if not self.settings.hidden or own.held_out_cost is None:
            return False
        faster = [trial for trial in others if trial.left < own.left - CLOSE]
        return all((trial.held_out_cost or np.inf) > own.held_out_cost for trial in faster) and bool(faster)

    def _question_outlier(self) -> Work[None]:
        """No setting undoes a wild value that the model tries to fit, so the experiment is to leave its row out."""
        if self.outlier is None:
            return
        tame = Bench(
            self.run.data.select(self.bench.fit_rows, self.bench.held_out_rows),
            replace(self.settings, test_fraction=0),
        )
        trials = yield from tame.sweep(self.settings)
        # Then the remedy lies in the data, and no change of settings is worth offering.
        unmatched = best_of(trials).held_out >= best_of(self.trials).held_out + CLEAR
        if "outlier" not in self.causes and (unmatched or (trials[0].is_healthy and not self.own.is_steady)):
            self.causes.insert(0, outlier_cause(self.run, self.outlier))
        if unmatched:
            self.trials = []

    def _question_model(self) -> Work[None]:
        """A noisy target and a model that is too simple look alike, until a larger model has had a go."""
        now, hidden = best_of(self.trials), self.settings.hidden
        if self.bench.held_out_rows is None or sum(layer.units for layer in hidden) >= 32:
            return
        normalization = "zscore" if self.settings.normalization == "none" else self.settings.normalization
        larger = self.settings.changed(
            hidden=(Dense(16, "tanh"),) * 2, normalization=normalization, scale_target=True, init="auto"
        )
        probes = yield from self.bench.attempt(
            replace(larger, optimizer="adam", steps=400, batch_size=None, l1=0, l2=0), [0.02]
        )
        score = max(now.held_out, min(self.own.fit, now.fit))
        # A few held-out rows can differ by luck, so it must also undo most of the remaining error.
        if probes[0].held_out - score < max(1.6 * CLEAR, 0.6 * (1 - score)):
            return
        wording = "network" if hidden else "linear"
        self.causes.append(Cause("model_too_simple", wording, score=now.held_out, better=probes[0].held_out))
        self.trials = probes + (yield from self.bench.sweep(larger))

    def _push_further(self) -> Work[None]:
        """The causes are cleared, yet the best rate is still slow. Perhaps more steps will get there."""
        if self.settings.steps < 5000:
            self.trials = self.trials + (
                yield from self.bench.sweep(replace(self.settings, steps=min(5000, 10 * self.settings.steps)))
            )
