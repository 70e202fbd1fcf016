"""Serves the browser client: one document at every page's path, and its files under /static.

The document is revalidated on every load. Its files' URLs hold a digest of them all, so a browser can cache those.
They are relative, so the client also works behind a proxy that adds a path prefix.
"""

import gzip
import re
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from flask import Blueprint, Response, abort, request

STATIC_DIRECTORY = Path(__file__).parents[1] / "web"

PAGES = (
    "/",
    "/admin",
    "/leaderboards",
    "/me",
    "/players",
    "/players/<id>",
    "/quick-match",
    "/rooms/<id>",
    "/rules",
    "/tables/<id>",
    "/tables/<id>/replay",
    "/tournaments",
    "/tournaments/<id>",
)
"""The paths that app/sergeant/web/routes.js lists."""

_MEDIA_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webmanifest": "application/manifest+json",
}

_DOCUMENT_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    # A private table's URL holds its invite.
    "Referrer-Policy": "no-referrer",
}

_DOC_COMMENT_OR_INDENT = re.compile(rb"/\*\*.*?\*/|^ +", re.DOTALL | re.MULTILINE)
_CSS_IMPORT = re.compile(rb'@import "([\w-]+\.css)";')
_CSS_COMMENT_OR_INDENT = re.compile(rb"/\*.*?\*/|^ +", re.DOTALL | re.MULTILINE)

blueprint = Blueprint("client", __name__)


class _StaticFile(NamedTuple):
    media_type: str
    content: bytes
    gzipped_content: bytes
    etag: str


def _build_static_file(media_type: str, content: bytes) -> _StaticFile:
    return _StaticFile(media_type, content, gzip.compress(content), sha256(content).hexdigest()[:16])


def _read_static_file(path: Path) -> _StaticFile:
    """To keep a first visit small, a script loses its JSDoc and indentation. It keeps its line numbers.

    A stylesheet has its imports inlined, and loses its comments and indentation.
    """
    content = path.read_bytes()
    if path.suffix == ".js":
        content = _DOC_COMMENT_OR_INDENT.sub(lambda match: b"\n" * match[0].count(b"\n"), content)
    elif path.suffix == ".css":
        content = _CSS_IMPORT.sub(lambda match: path.with_name(match[1].decode()).read_bytes(), content)
        content = _CSS_COMMENT_OR_INDENT.sub(b"", content)
    return _build_static_file(_MEDIA_TYPES[path.suffix], content)


@cache
def _load_static_files() -> tuple[str, dict[str, _StaticFile]]:
    """Return the digest of all the files, and each file by its path under /static."""
    files = {
        path.relative_to(STATIC_DIRECTORY).as_posix(): _read_static_file(path)
        for path in sorted(STATIC_DIRECTORY.rglob("*"))
        if path.suffix in _MEDIA_TYPES
    }
    return sha256(repr([(name, file.etag) for name, file in files.items()]).encode()).hexdigest()[:16], files


@cache
def _build_document(depth: int) -> _StaticFile:
    """Return index.html for a page that is `depth` directories below the root."""
    digest, _ = _load_static_files()
    html = (STATIC_DIRECTORY / "index.html").read_text(encoding="utf-8")
    # An installed app checks for updates at the manifest's URL, which therefore has no digest.
    html = re.sub(r'"/static/(?!manifest)', f'"/static/@{digest}/', html)
    return _build_static_file("text/html", html.replace('="/', '="./' + "../" * depth).encode())


def _build_response(file: _StaticFile, headers: dict[str, str]) -> Response:
    headers = {"Cache-Control": "no-cache", "Vary": "Accept-Encoding", "X-Content-Type-Options": "nosniff"} | headers
    response = Response(file.content, mimetype=file.media_type, headers=headers)
    if request.accept_encodings["gzip"]:
        response.data = file.gzipped_content
        response.content_encoding = "gzip"
    response.set_etag(file.etag, weak=True)
    response.make_conditional(request)
    return response


@blueprint.get("/static/<path:name>")
@blueprint.get("/static/@<version>/<path:name>")
def static_file(name: str, version: str | None = None) -> Response:
    """Serve one of the client's files, or 404. It may be cached for good if `version` is the current digest."""
    digest, files = _load_static_files()
    # During an upgrade, a page from one release may request its files from a server of another.
    headers = {"Cache-Control": "max-age=31536000, immutable"} if version == digest else {}
    return _build_response(files.get(name) or abort(404), headers)


def page(**_: str) -> Response:
    """Serve the client's document, at any of `PAGES`."""
    return _build_response(_build_document(request.path.count("/") - 1), _DOCUMENT_HEADERS)


for _path in PAGES:
    blueprint.add_url_rule(_path, view_func=page, strict_slashes=False)
