"""The workbench of lesson 21: choose a table and a model from controls, and get the code that fits it."""

from helpers.workbench.form import Workbench
from helpers.workbench.notes import second_look

__all__ = ["Workbench", "second_look"]
