"""Formats that are known by their first bytes, one file each. A file in this folder is all that a new one needs."""

import importlib
import pkgutil

from .registry import reader_for

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")

__all__ = ["reader_for"]
