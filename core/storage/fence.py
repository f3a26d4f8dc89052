"""Which files may be read and written. On a team's server, those are in the folders that the administrator lists."""

from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import ForbiddenError
from ..wording import listed
from .stores import is_url


@dataclass(frozen=True)
class Fence:
    folders: tuple[Path, ...] | None = None  # with None, there is no fence
    workspace: Path | None = None  # which may lie in one of them
    own: tuple[Path, ...] = ()  # uploads, or folders of them

    def also(self, *own: Path) -> "Fence":
        return replace(self, own=(*self.own, *own))

    def allows(self, place: str, connection: object = None) -> bool:
        """By where it really leads. With no connection, a store would be reached with the server's own keys."""
        if self.folders is None:
            return True
        if is_url(place):
            return bool(connection)
        try:
            real = Path(place).resolve()
        except (OSError, RuntimeError, ValueError):  # links that go round, or no name at all
            return False
        if any(real.is_relative_to(own) for own in self.own):
            return True
        below = (real.relative_to(folder) for folder in self.folders if real.is_relative_to(folder))
        is_open = any(not any(name.startswith(".") for name in path.parts) for path in below)
        return is_open and not (self.workspace and real.is_relative_to(self.workspace))

    def check(self, place: str, connection: object = None, *, named: str = "") -> None:
        if self.allows(place, connection):
            return
        if is_url(place):
            raise ForbiddenError(f"On this server, {place} needs one of the administrator's connections.")
        folders = f"only in {listed(map(Path.as_posix, self.folders), last='or')}" if self.folders else "in no folder"
        raise ForbiddenError(
            f"{named or place} is out of bounds. This server reads and writes files {folders}, "
            "and none that are hidden or the workspace's own."
        )
