"""Tables to fit: the bundled data sets, and the reader for a student's own files."""

from helpers.data.bundled import about, load
from helpers.data.reading import read_table
from helpers.data.refusals import ReadError

__all__ = ["ReadError", "about", "load", "read_table"]
