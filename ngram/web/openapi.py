"""The OpenAPI document, made from the definitions that validate requests and shape results."""

from functools import cache
from inspect import getdoc
from typing import Any

import msgspec
from msgspec import Struct

from ngram import Model
from ngram.web import api
from ngram.web.catalog import Listing
from ngram.web.uploads import Change, Upload

_JSON, _REFERENCE = "application/json", "#/components/schemas/{name}"
_FILE = {"type": "string", "format": "binary"}


@cache
def document() -> dict[str, Any]:
    schemas: dict[str, Any] = {}

    def content(kind: type[Struct]) -> dict[str, Any]:
        (reference,), components = msgspec.json.schema_components([kind], ref_template=_REFERENCE)
        schemas.update(components)
        return {_JSON: {"schema": reference}}

    def operation(
        described: Any, body: type[Struct] | None, result: type[Struct] | None, status: int = 200
    ) -> dict[str, Any]:
        answer = {"description": "Done.", **({"content": content(result)} if result else {})}
        problem = {"description": "What is wrong and what to do.", "content": content(api.Problem)}
        return {
            "operationId": described.__name__,
            "summary": getdoc(described),
            **({"requestBody": {"required": True, "content": content(body)}} if body else {}),
            "responses": {str(status): answer, "4XX": problem},
        }

    paths: dict[str, Any] = {}
    content(api.Choice)
    for name, query in api.QUERIES.items():
        paths[f"/api/{name}"] = {"post": operation(getattr(Model, name), *query)}
        schemas[query.settings.__name__]["properties"] |= schemas["Choice"]["properties"]
    train, download = (
        operation(api.train, Upload, api.Started, 202),
        operation(api.download, None, None),
    )
    fields = {**schemas["Upload"]["properties"], "files": {"type": "array", "items": _FILE}}
    form = {"schema": {"type": "object", "properties": fields}}
    train["requestBody"]["content"]["multipart/form-data"] = form
    download["responses"]["200"]["content"] = {"application/octet-stream": {"schema": _FILE}}
    by_id = [{"name": "model_id", "in": "path", "required": True, "schema": {"type": "string"}}]
    paths["/api/models"] = {"get": operation(api.models, None, api.Models), "post": train}
    paths["/api/models/{model_id}"] = {
        "parameters": by_id,
        "get": operation(api.model, None, Listing),
        "patch": operation(api.change, Change, Listing),
        "delete": operation(api.delete, None, None, 204),
    }
    paths["/api/models/{model_id}/file"] = {"parameters": by_id, "get": download}
    del schemas["Choice"]
    return {
        "openapi": "3.1.0",
        "info": {"title": "ngram-chat", "version": "1"},
        "paths": paths,
        "security": [{}, {"token": []}],
        "components": {
            "schemas": schemas,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }
