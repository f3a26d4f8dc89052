"""Prepwork from Python. See docs/python.md."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

# In a wheel, `core` is inside this package. In a checkout it stands beside it, and loads as `prepwork.core` this way.
if not (Path(__file__).parent / "core").is_dir():
    __path__.append(str(Path(__file__).parents[1]))

if TYPE_CHECKING:
    from .core.cli import main
    from .core.errors import ConflictError, ForbiddenError, PrepworkError
    from .core.workspace.comparing import diff
    from .core.workspace.connecting import Connection
    from .core.workspace.flow_runs import run_flow_file
    from .core.workspace.standalone import Output, ReadOptions, apply
    from .core.workspace.workspace import Workspace

_HOMES = {
    "ConflictError": "errors",
    "Connection": "workspace.connecting",
    "ForbiddenError": "errors",
    "Output": "workspace.standalone",
    "PrepworkError": "errors",
    "ReadOptions": "workspace.standalone",
    "Workspace": "workspace.workspace",
    "apply": "workspace.standalone",
    "diff": "workspace.comparing",
    "main": "cli",
    "run_flow_file": "workspace.flow_runs",
}

__all__ = [
    "ConflictError",
    "Connection",
    "ForbiddenError",
    "Output",
    "PrepworkError",
    "ReadOptions",
    "Workspace",
    "apply",
    "diff",
    "main",
    "run_flow_file",
]


def __getattr__(name: str) -> Any:
    """Imported on first use: the command and `apply` should not pay for the catalog."""
    if name not in _HOMES:
        raise AttributeError(f"module 'prepwork' has no attribute '{name}'")
    return getattr(import_module(f".core.{_HOMES[name]}", __name__), name)
