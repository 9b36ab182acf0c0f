"""Every cause, in the order in which they are tried: root causes first, and the rate after them.

A cause is one function of a `Case`. It returns at once without its symptom, and otherwise runs its experiment and
convicts with its remedy. To add one, list it here and give it a title and evidence in the catalogue.
"""

from collections.abc import Callable

from ...work import Work
from ..case import Case
from . import (
    generalizing,
    layers,
    leaks,
    model,
    no_pattern,
    progress,
    rate,
    restraints,
    scaling,
    steps,
    test_rows,
    values,
)

type Check = Callable[[Case], Work[None]]

# What is wrong with the table spoils every other experiment, so it is cleared first.
IN_THE_VALUES: tuple[Check, ...] = (test_rows.unlike_test_rows, values.missing_value_code)
IN_TRAINING: tuple[Check, ...] = (
    rate.log_of_zero,
    steps.edited_weight,
    layers.symmetric_start,
    scaling.unscaled_inputs,
    values.outlier,
    scaling.unscaled_target,
    restraints.penalty_too_strong,
    restraints.dropout_too_strong,
    steps.schedule_too_slow,
    steps.clipping_too_tight,
    steps.momentum_too_high,
    steps.stopped_too_early,
    layers.vanishing_gradient,
    layers.dead_units,
    layers.start_too_large,
    progress.unlucky_start,
    rate.noisy_batches,
    rate.rate_too_high,
    rate.rate_too_low,
    progress.slow_descent,
    progress.plateau,
)
# Training works, but its score is not what it seems.
IN_THE_SCORE: tuple[Check, ...] = (leaks.target_leak, test_rows.duplicate_rows)
# Training works, but this is not the model for the table. The first that is found explains the rest.
IN_THE_MODEL: tuple[Check, ...] = (
    model.skewed_target,
    model.model_too_simple,
    no_pattern.nothing_learned,
    generalizing.class_imbalance,
    generalizing.overfitting,
    no_pattern.at_guessing,
    progress.unexplained,
)
