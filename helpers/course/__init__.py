"""Getting the lessons to a student: the `matrix-ols` command and the set-up check."""

from helpers.course.copies import fresh
from helpers.course.requirements import check_setup

__all__ = ["check_setup", "fresh"]
