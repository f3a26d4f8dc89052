"""The transforms, one file each. A file in this folder is all that a new step needs."""

import importlib
import pkgutil

from .step import STEPS, Step

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")

__all__ = ["STEPS", "Step"]
