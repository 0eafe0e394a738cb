import pytest

from helpers.exercises import catalogue


@pytest.fixture
def own_catalogue(monkeypatch):
    """Keeps the exercises that a test defines to that test."""
    monkeypatch.setattr(catalogue, "_defined", {})
    monkeypatch.setattr(catalogue, "course", dict)
