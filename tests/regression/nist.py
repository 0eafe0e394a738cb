"""Read the NIST linear regression files, which are kept outside the repository."""

import re
from pathlib import Path

import numpy as np

REFERENCE = Path(__file__).resolve().parents[3] / "shared" / "reference"
SETS = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley", *(f"Wampler{i}" for i in range(1, 6))]


def read(name):
    """X, y, and the certified coefficients and standard errors."""
    lines = (REFERENCE / "nist" / f"{name}.dat").read_text(encoding="utf-8").splitlines()
    certified = [line.split() for line in lines[:60] if re.match(r"\s*B\d+\s", line)]
    powers, coef, se = np.array([[row[0][1:], *row[1:]] for row in certified], dtype=float).T
    data = np.loadtxt(lines[60:])
    y, x = data[:, 0], data[:, 1:]
    return x**powers if x.shape[1] == 1 else np.column_stack([np.ones(len(y)), x]), y, coef, se
