"""A team's server: who may enter, and what they may reach. See docs/deployment.md."""

import tomllib
from functools import lru_cache
from pathlib import Path
from typing import Self

from pydantic import model_validator

from ..errors import PrepworkError
from ..storage.settings import Settings


def is_address(user: str) -> bool:
    """Members go by their email address. Any other name is an account on the machine itself."""
    return "@" in user


class Team(Settings):
    members: tuple[str, ...] = ()  # addresses, or *@domain
    administrators: tuple[str, ...] = ()
    folders: tuple[Path, ...] = ()
    webhooks: tuple[str, ...] = ()  # how their addresses must begin

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if not self.members and not self.administrators:
            raise PrepworkError('List who may enter, as in members = ["name@example.com", "*@example.org"].')
        for member in (*self.members, *self.administrators):
            if member.count("@") != 1 or "*" in member.removeprefix("*@"):
                raise PrepworkError(f'"{member}" is neither an email address nor like *@example.org.')
        for folder in self.folders:
            if not folder.is_absolute():
                raise PrepworkError(f"Give the full path of the folder {folder}.")
        return self

    def admits(self, user: str) -> bool:
        return _is_among(user, self.members) or self.is_administrator(user)

    def is_administrator(self, user: str) -> bool:
        return _is_among(user, self.administrators)

    def check_webhook(self, address: str) -> None:
        """Else anyone could have the server post to whatever it can reach."""
        if address and not any(f"{address}/".startswith(f"{start.rstrip('/')}/") for start in self.webhooks):
            raise PrepworkError("The administrator has not listed this address under webhooks in team.toml.")


def _is_among(user: str, listed: tuple[str, ...]) -> bool:
    name, _, domain = user.lower().partition("@")
    return bool(name) and any(entry.lower() in (f"{name}@{domain}", f"*@{domain}") for entry in listed)


def read_team(path: Path) -> Team | None:
    """Afresh each time, so that a change counts at once. None on a laptop."""
    try:
        return _parsed(path.read_bytes())
    except FileNotFoundError:
        return None
    except (PrepworkError, ValueError) as error:
        raise PrepworkError(f"In {path}: {error}") from None


@lru_cache(maxsize=4)
def _parsed(content: bytes) -> Team:
    return Team.model_validate(tomllib.loads(content.decode("utf-8-sig")))
