"""read_table beside pandas, which is told the separator, decimal mark and dates that read_table has to find.

Run with: python benchmarks/reading.py
"""

import csv
import io
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd

from helpers import read_table

Reader = Callable[[io.BytesIO], pd.DataFrame]


def survey(rows: int) -> pd.DataFrame:
    """Simulated: four measurements, one with gaps, a count and a category."""
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(50, 30, (rows, 4)).round(4), columns=list("abcd"))
    table.loc[::17, "d"] = np.nan
    return table.assign(count=random.poisson(20, rows), group=random.choice(["north", "south", "east"], rows))


def text_files(rows: int) -> Iterator[tuple[str, str, Reader]]:
    """Each file's label and text, and the call with which pandas gives the same table."""
    plain, commas, european = survey(rows), pd.read_csv, partial(pd.read_csv, sep=";", decimal=",")
    start, random = pd.Timestamp(2015, 1, 1), np.random.default_rng(1)
    dated = plain.assign(day=start + pd.to_timedelta(random.integers(0, 3650, rows), "D"))
    timed = plain.assign(day=start + pd.to_timedelta(np.arange(rows), "min"))
    named = plain.assign(name=[f"Smith, no. {k}" for k in range(rows)])
    yield "Commas", plain.to_csv(index=False), commas
    yield "Semicolons, decimal commas", plain.to_csv(index=False, sep=";", decimal=","), european
    yield "Quoted words, as R writes", plain.to_csv(index=False, quoting=csv.QUOTE_NONNUMERIC), commas
    yield "A different name in each row", named.to_csv(index=False), commas
    yield "Commas, dates", dated.to_csv(index=False), partial(commas, parse_dates=["day"])
    yield "A different time in each row", timed.to_csv(index=False), partial(commas, parse_dates=["day"])
    saved = dated.to_csv(index=False, sep=";", decimal=",", date_format="%d.%m.%Y", lineterminator="\r\n")
    yield "Semicolons, dates, from Windows", saved, partial(european, parse_dates=["day"], dayfirst=True)
    amounts = (300 * plain.a).map("{:,.2f}".format)
    yield 'Commas, "1,234.56"', plain.assign(a=amounts).to_csv(index=False), partial(commas, thousands=",")
    swapped = plain.assign(a=amounts.str.translate(str.maketrans(",.", ".,")))
    saved = swapped.to_csv(index=False, sep=";", decimal=",")
    yield "Semicolons, 1.234,56", saved, partial(european, thousands=".")


def compare(label: str, rows: int, raw: bytes, peer: Reader) -> None:
    readers = (lambda: read_table(raw), lambda: peer(io.BytesIO(raw)))
    pd.testing.assert_frame_equal(readers[0](), readers[1](), check_dtype=False)
    ours, theirs = np.min([[milliseconds(read) for read in readers] for _ in range(7)], axis=0)
    tracemalloc.start()
    read_table(raw)
    memory = 1 + tracemalloc.get_traced_memory()[1] / len(raw)  # the 1 is the file itself
    tracemalloc.stop()
    size = f"{memory:.1f}" if rows > 100_000 else ""
    print(f"| {label} | {rows:,} | {ours:,.1f} | {theirs:,.1f} | {ours / theirs:.1f} | {size} |")


def milliseconds(read: Callable[[], pd.DataFrame]) -> float:
    start = time.process_time()
    read()
    return 1000 * (time.process_time() - start)


def main() -> None:
    print("| File | Rows | read_table (ms) | pandas (ms) | Times as long | Memory, in file sizes |")
    print("|---|--:|--:|--:|--:|--:|")
    compare("Commas", 100, survey(100).to_csv(index=False).encode(), pd.read_csv)
    for label, text, peer in text_files(200_000):
        compare(label, 200_000, text.encode(), peer)
    survey(20_000).to_excel(file := io.BytesIO(), index=False)
    compare("xlsx, pandas with calamine", 20_000, file.getvalue(), partial(pd.read_excel, engine="calamine"))


if __name__ == "__main__":
    main()
