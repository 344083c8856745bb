"""Responses that a browser saves, and never shows."""

from urllib.parse import quote

BYTES = "application/octet-stream"


def saved_as(name: str) -> dict[str, str]:
    return {"content-disposition": f"attachment; filename*=UTF-8''{quote(name)}"}
