"""Short ways to read a file that is written out in a test."""

import pandas as pd
import pytest

from helpers.data import ReadError, read_table

PLAIN = "name,größe,pay\nZoë,1.5,1200\nAnn Lee,-2.25,34000\nJosé,,560\n"


def cells(content, **options):
    """Each column as a list, with None where a cell is missing."""
    table = read_table(content.encode() if isinstance(content, str) else content, **options)
    return {name: [None if pd.isna(cell) else cell for cell in column] for name, column in table.items()}


def readings(content, options=None, depth=4):
    """Every table to which some chain of the offered fixes leads."""
    options = options or {}
    try:
        yield cells(content, **options)
    except ReadError as error:
        for fix in error.fixes.values() if depth else ():
            more = {k: options.get(k, []) + v if isinstance(v, list) else v for k, v in fix.items()}
            yield from readings(content, options | more, depth - 1)


def refusal(content, **options):
    with pytest.raises(ReadError) as caught:
        cells(content, **options)
    return caught.value
