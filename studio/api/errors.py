"""The one error shape of the API and the worker protocol."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import RequestDataTooBig
from django.db import Error as DatabaseError
from django.http import Http404, HttpRequest, HttpResponseBase, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from pydantic import BaseModel, Field

from harness.messages import ExplainedError
from studio.health import is_outage
from studio.refusals import Refused

logger = logging.getLogger(__name__)

View = Callable[..., HttpResponseBase]
REFUSAL_STATUS = {"invalid": 422, "conflict": 409, "paused": 503, "spending_cap": 503, "unavailable": 503}
MAX_FIELDS = 20


class ErrorDetail(BaseModel):
    code: str
    message: str
    fields: list[str] = Field(description="The dotted names of the fields at fault, where they are known.")


class ErrorBody(BaseModel):
    error: ErrorDetail


class ApiError(Exception):
    def __init__(
        self,
        status: int,
        code: str,
        message: str,
        *,
        fields: Iterable[str] = (),
        retry_after_seconds: int | None = None,
    ) -> None:
        super().__init__(message)
        self.status = status
        self.problem = ErrorDetail(code=code, message=message, fields=list(fields))
        self.retry_after_seconds = retry_after_seconds

    def response(self) -> JsonResponse:
        response = JsonResponse(ErrorBody(error=self.problem).model_dump(), status=self.status)
        if self.retry_after_seconds:
            response["Retry-After"] = self.retry_after_seconds
        if self.status == 401:
            response["WWW-Authenticate"] = "Bearer"
        return response


def no_valid_key() -> ApiError:
    return ApiError(401, "unauthorized", "The key is missing, wrong or revoked. Send `Authorization: Bearer KEY`.")


def invalid(field: str, message: object) -> ApiError:
    return ApiError(422, "invalid", f"{field}: {message}", fields=[field])


@contextmanager
def blame(field: str) -> Iterator[None]:
    """Name the field in whatever a check inside explains."""
    try:
        yield
    except ExplainedError as error:
        raise invalid(field, error) from None


def invalid_fields(errors: Iterable[Mapping[str, Any]]) -> ApiError:
    """From pydantic's list of errors. The values are left out: they may be megabytes long."""
    faults = {
        ".".join(map(str, error["loc"])) or "body": error["msg"].removeprefix("Value error, ") for error in errors
    }
    fields = list(faults)[:MAX_FIELDS]
    return ApiError(422, "invalid", "; ".join(f"{field}: {faults[field]}" for field in fields), fields=fields)


def explain(error: Exception) -> ApiError:
    match error:
        case ApiError():
            return error
        case Refused(code=code, retry_after_seconds=seconds):
            return ApiError(REFUSAL_STATUS.get(code, 429), code, str(error), retry_after_seconds=seconds)
        case ExplainedError():
            return ApiError(422, "invalid", str(error))
        case Http404():
            return ApiError(404, "not_found", "There is no such thing, or it belongs to someone else.")
        case RequestDataTooBig():
            return ApiError(413, "too_large", "The body is larger than the limit of 8 MB.")
    logger.error("A request failed.", exc_info=error)
    if isinstance(error, DatabaseError) or is_outage(error):
        message = "The database or the storage cannot be used just now. Try again."
        return ApiError(503, "unavailable", message, retry_after_seconds=5)
    return ApiError(500, "internal_error", "The studio failed. Its log has the cause.")


def json_endpoint(view: View) -> View:
    """For views that know their caller by key and never by cookie. Whatever goes wrong is answered in our shape."""

    @login_not_required
    @csrf_exempt
    @wraps(view)
    def answer(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        try:
            response = view(request, **arguments)
        except Exception as error:
            return explain(error).response()
        if response.status_code == 405:
            allowed = response["Allow"]
            response = ApiError(405, "method_not_allowed", f"Use {allowed}.").response()
            response["Allow"] = allowed
        return response

    return answer
