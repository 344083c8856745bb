"""The web app's files, under /app."""

import gzip
from functools import lru_cache
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.responses import PlainTextResponse

FOLDERS = (Path(__file__).with_name("built_page"), Path(__file__).parents[2] / "web" / "dist")
"""Where a wheel carries the page, and where a checkout builds it."""

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
_INDEX = "index.html"
_TYPES = {  # not from `mimetypes`, which on Windows may call a script plain text
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
    ".woff2": "font/woff2",
}
_MISSING = """\
The web app is not built, since building it needs Node.js 26 or newer.
Install Node.js, then run `make web` in the source folder, or install the package again.
The terminal and the API work without it.

网页尚未构建：构建需要 Node.js 26 或更高版本。
请先安装 Node.js，再在源码目录运行 `make web`，或重新安装本软件包。
终端和 API 不受影响。
"""


def mount(app: FastAPI) -> None:
    for path in ("/app", "/app/{name:path}"):
        app.add_route(path, _serve, include_in_schema=False)


def built_folder() -> Path | None:
    return next((folder for folder in FOLDERS if (folder / _INDEX).is_file()), None)


def _serve(request: Request) -> Response:
    if (folder := built_folder()) is None:
        return PlainTextResponse(_MISSING, 503)
    files = _files(folder, (folder / _INDEX).stat().st_mtime_ns)
    name = request.path_params.get("name", "")
    if "." not in name:  # one of the page's own screens
        name = _INDEX
    if name not in files:
        return PlainTextResponse("There is no such file: reload the page.", 404)
    named_by_content = name.startswith("assets/")
    headers = {
        "content-security-policy": POLICY,
        "cache-control": "max-age=31536000, immutable" if named_by_content else "no-cache",
        "vary": "accept-encoding",
    }
    content, suffix = files[name], Path(name).suffix
    if suffix != ".woff2" and "gzip" in request.headers.get("accept-encoding", ""):
        content, headers["content-encoding"] = _compressed(content), "gzip"
    return Response(content, headers=headers, media_type=_TYPES[suffix])


@lru_cache(maxsize=1)
def _files(folder: Path, _built_at: int) -> dict[str, bytes]:
    """A request only picks from these, so no name of its own is followed as a path."""
    found = (path for path in folder.rglob("*") if path.suffix in _TYPES)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


@lru_cache(maxsize=128)
def _compressed(content: bytes) -> bytes:
    return gzip.compress(content, mtime=0)
