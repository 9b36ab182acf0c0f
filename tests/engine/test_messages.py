import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import Message
from engine.messages import formatted


@pytest.mark.parametrize(
    ("value", "form", "text"),
    [
        (0.9996, ".1%", "99.96%"),
        (0.996, ".0%", "99.6%"),
        (0.999999, ".1%", ">99.99%"),
        (0.004, ".0%", "0.4%"),
        (1e-30, ".1%", "<0.01%"),
        (1.0, ".1%", "100.0%"),
        (0.0, ".0%", "0%"),
        (1.5, ".0%", "150%"),
        (0.9998, "fit", "0.9998"),
        (1 - 1e-12, "fit", ">0.99999"),
        (1.0, "fit", "1"),
        (0.91234, "fit", "0.912"),
        (-2607.2, "fit", "-2,607"),
        (math.nan, "fit", "NaN"),
        (1234.5, ",.2f", "1,234.50"),
    ],
)
def test_a_score_is_written_in_its_form(value, form, text):
    assert formatted(value, form) == text


@given(st.floats(0, 1, exclude_min=True, exclude_max=True), st.sampled_from([".0%", ".1%", "fit"]))
def test_a_part_never_reads_as_all_or_nothing(value, form):
    assert float(formatted(value, form).strip("<>%")) not in (0, 1 if form == "fit" else 100)


@pytest.mark.parametrize("language", ["en", "ko"])
def test_sentences_use_those_forms(language):
    assert "R² 0.9998" in Message("compare.results.fit", rmse=2.0, r2=0.9998).sentence(language)
    right = Message("compare.results.accuracy", share=2499 / 2500, correct=2499, rows=2500)
    assert "99.96%" in right.sentence(language)
