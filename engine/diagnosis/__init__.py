"""Why a run failed, found by symptom and by experiment. Start reading at verdict.py."""

from .findings import Cause, Diagnosis
from .homemade import homemade_trials
from .rates import suggest_rate, suggesting_rate
from .verdict import diagnose, diagnosing

__all__ = [
    "Cause",
    "Diagnosis",
    "diagnose",
    "diagnosing",
    "homemade_trials",
    "suggest_rate",
    "suggesting_rate",
]
