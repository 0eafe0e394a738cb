"""read_table beside pandas, which is told the separator and decimal mark that read_table has to find.

Run with: python benchmarks/reading.py
"""

import io
import timeit
from functools import partial

import numpy as np
import pandas as pd

from helpers import read_table


def survey(rows: int) -> pd.DataFrame:
    """Simulated: four measurements, one with gaps, a count and a category."""
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(50, 30, (rows, 4)).round(4), columns=list("abcd"))
    table.loc[::17, "d"] = np.nan
    return table.assign(count=random.poisson(20, rows), group=random.choice(["north", "south", "east"], rows))


def compare(label: str, rows: int, raw: bytes, peer: partial[pd.DataFrame]) -> None:
    readers = (lambda: read_table(raw), lambda: peer(io.BytesIO(raw)))
    pd.testing.assert_frame_equal(readers[0](), readers[1]())
    repeat = 20 if rows < 1000 else 2
    ours, theirs = (
        1000 * min(timeit.repeat(read, "import gc; gc.enable()", number=1, repeat=repeat)) for read in readers
    )
    print(f"| {label} | {rows:,} | {ours:,.1f} | {theirs:,.1f} | {ours / theirs:.1f} |")


def main() -> None:
    print("| File, 6 columns | Rows | read_table (ms) | pandas (ms) | Times as long |\n|---|--:|--:|--:|--:|")
    for rows in (100, 100_000):
        for label, sep, decimal in (("CSV", ",", "."), ("Semicolons and decimal commas", ";", ",")):
            raw = survey(rows).to_csv(index=False, sep=sep, decimal=decimal).encode()
            compare(label, rows, raw, partial(pd.read_csv, sep=sep, decimal=decimal))
    for rows in (100, 20_000):
        survey(rows).to_excel(file := io.BytesIO(), index=False)
        for engine in ("openpyxl", "calamine"):
            compare(
                f"xlsx, pandas with {engine}", rows, file.getvalue(), partial(pd.read_excel, engine=engine)
            )


if __name__ == "__main__":
    main()
