"""Users' text as a file's name."""

import re

_RESERVED_ON_WINDOWS = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?")
_LONGEST_BYTES = 200


def file_name(text: str) -> str:
    """One name that every platform accepts, and that leads to no other folder. Its end, with the extension, is kept."""
    name = re.sub(r'[<>:"/\\|?*\x00-\x1f]', "_", text).strip(" .")
    name = name.encode(errors="replace")[-_LONGEST_BYTES:].decode(errors="ignore") or "data"
    return f"_{name}" if _RESERVED_ON_WINDOWS.fullmatch(name) else name
