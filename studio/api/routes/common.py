"""What the API's routes share."""

import mimetypes
from typing import Annotated, Any

from django.http import HttpResponse
from ninja import Header

from studio.api.errors import ErrorBody

IDEMPOTENCY_HEADER = "Idempotency-Key"
IdempotencyKey = Annotated[
    str | None,
    Header(alias=IDEMPOTENCY_HEADER, max_length=200, pattern=r"^[ -~]*$", description="Makes a retry safe."),
]
READ_ERRORS = frozenset({401, 404, 422, 503})
WRITE_ERRORS = READ_ERRORS | {409, 413, 429}


def reads(shape: Any) -> dict[Any, Any]:
    """The answers of a route that changes nothing."""
    return {200: shape, READ_ERRORS: ErrorBody}


def writes(shape: Any, status: int = 200) -> dict[Any, Any]:
    return {status: shape, WRITE_ERRORS: ErrorBody}


def file_route(*content_types: str) -> dict[str, Any]:
    """The options of a route that answers with a file."""
    content: dict[str, Any] = {content_type: {} for content_type in content_types}
    return {
        "response": {READ_ERRORS: ErrorBody},
        "openapi_extra": {"responses": {200: {"description": "The file.", "content": content}}},
    }


EVIDENCE_ROUTE = file_route("image/png", "application/json", "text/javascript")


def file_response(name: str, content: bytes) -> HttpResponse:
    """As a download, and sandboxed: game code must never run on the studio's origin."""
    return HttpResponse(
        content,
        content_type="text/javascript; charset=utf-8" if name.endswith(".js") else mimetypes.guess_type(name)[0],
        headers={"Content-Disposition": f'attachment; filename="{name}"', "Content-Security-Policy": "sandbox"},
    )
