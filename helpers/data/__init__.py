"""Tables to fit: the bundled data sets, and the reader for a student's own files."""

from helpers.data.bundled import about, load

__all__ = ["about", "load"]
