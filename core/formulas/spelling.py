"""How text and column names are quoted in Wrangle, both ways."""

import re

_ESCAPED = {"n": "\n", "r": "\r", "t": "\t"}
_ESCAPES = {character: letter for letter, character in _ESCAPED.items()}


def unquote(literal: str) -> str:
    """The inside of `'...'`, `"..."` or `{...}`. Any other backslash stays, as in a Windows path."""

    def unescape(match: re.Match[str]) -> str:
        return chr(int(match[1][1:], 16)) if len(match[1]) > 1 else _ESCAPED.get(match[1], match[1])

    inside = re.sub(r"""\\(u[0-9a-fA-F]{4}|['"\\/nrt}])""", unescape, literal[1:-1])
    return inside.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # joins \uD83D\uDE00


def _escape(text: str, closer: str) -> str:
    def escape(match: re.Match[str]) -> str:
        character = match[0]
        if character in (closer, "\\"):
            return "\\" + character
        return "\\" + _ESCAPES.get(character, f"u{ord(character):04x}")

    return re.sub(rf"[\\{closer}\x00-\x1f\x7f\x85\u2028\u2029]", escape, text)


def quote(text: str) -> str:
    return "'" + _escape(text, "'") + "'"


def quote_column(name: str) -> str:
    if re.fullmatch(r"[^\W\d]\w*", name) and name.lower() not in ("true", "false"):
        return name
    return "{" + _escape(name, "}") + "}"
