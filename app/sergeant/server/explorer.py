"""Serves the OpenAPI and AsyncAPI documents, and a self-contained page to explore the first."""

from importlib.resources import files

from flask import Blueprint, Response, current_app, request

from sergeant.server.websocket import asyncapi

blueprint = Blueprint(
    "explorer", __name__, static_folder=str(files("flask_swagger_ui") / "dist"), static_url_path="/docs/assets"
)

# Every URL is relative, so that the page works behind a proxy that adds a path prefix.
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Sergeant API</title>
<link rel="icon" href="{root}docs/assets/favicon-32x32.png">
<link rel="stylesheet" href="{root}docs/assets/swagger-ui.css">
<div id="explorer"></div>
<script src="{root}docs/assets/swagger-ui-bundle.js"></script>
<script type="module">
const spec = await (await fetch("{root}openapi.json")).json();
spec.servers = [{url: new URL("{root}", location).href.slice(0, -1)}];
SwaggerUIBundle({spec, dom_id: "#explorer", deepLinking: true, validatorUrl: null});
</script>
</html>
"""


@blueprint.get("/openapi.json")
def spec() -> Response:
    return Response(current_app.extensions["contract"].document, content_type="application/json")


@blueprint.get("/asyncapi.json")
def socket_spec() -> Response:
    return Response(asyncapi.build_document(), content_type="application/json")


@blueprint.get("/docs", strict_slashes=False)
def page() -> str:
    return _PAGE.replace("{root}", "../" if request.path.endswith("/") else "./")
