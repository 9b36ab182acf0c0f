"""Why a run failed, found by symptom and by experiment. Start reading at verdict.py."""

from .findings import Cause, Diagnosis
from .own_code import own_code_checks
from .rates import suggest_rate, suggesting_rate
from .verdict import diagnose, diagnosing

__all__ = [
    "Cause",
    "Diagnosis",
    "diagnose",
    "diagnosing",
    "own_code_checks",
    "suggest_rate",
    "suggesting_rate",
]
