import pytest

from helpers.wording import did_you_mean, significant


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (99_999.7, "100,000"),
        (-0.0, "0"),
        (-1.234567, "-1.2346"),
        (2e12, "2e+12"),
        (float("nan"), "undefined"),
    ],
)
def test_a_number_has_five_digits_and_no_needless_exponent_or_sign(value, shown):
    assert significant(value) == shown


@pytest.mark.parametrize(
    ("typed", "question"),
    [("huron", "Did you mean 'lake_huron'?"), ("tress", "Did you mean 'trees'?"), ("zzz", ""), ("", "")],
)
def test_a_suggestion_holds_or_resembles_what_was_typed(typed, question):
    assert did_you_mean(typed, ["lake_huron", "trees"]) == question
