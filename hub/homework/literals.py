"""A student's data as Python source. The notebook and the marker run the same text, so they agree exactly."""

from pprint import pformat
from typing import Any

import numpy as np
import pandas as pd

PRELUDE = "import numpy as np\nimport pandas as pd\nfrom numpy import inf, nan"


def literal(value: Any) -> str:
    if isinstance(value, pd.DataFrame):
        columns = "".join(f"    {name!r}: {_items(value[name].tolist())},\n" for name in value)
        return f"pd.DataFrame({{\n{columns}}})"
    if isinstance(value, pd.Series):
        return f"pd.Series({_items(value.tolist())}, name={value.name!r})"
    if isinstance(value, np.ndarray):
        return f"np.array({_items(value.tolist())})"
    if isinstance(value, list | tuple):
        parts = ", ".join(map(literal, value))
        return f"[{parts}]" if isinstance(value, list) else f"({parts},)"
    return _items(value)


def _items(value: Any) -> str:
    return pformat(_plain(value), width=100, compact=True)


def _plain(value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if value is None or isinstance(value, str | int | float):
        return value
    raise TypeError(f"The data can hold numbers, text, arrays and tables, but no {type(value).__name__}.")


def value_of(source: str) -> Any:
    return eval(source, {"np": np, "pd": pd, "inf": np.inf, "nan": np.nan})
