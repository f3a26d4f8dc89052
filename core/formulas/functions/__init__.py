"""The functions, a file for each family. Importing this registers them."""

from . import aggregates, dates, logic, numbers, text, windows

__all__ = ["aggregates", "dates", "logic", "numbers", "text", "windows"]
