"""The Studio API, put together."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI, Swagger
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.operation import Operation
from ninja.parser import Parser
from ninja.security import HttpBearer

from studio.accounts.models import User
from studio.api.errors import explain, invalid, invalid_fields, no_valid_key
from studio.api.keys import key_owner
from studio.api.parsing import read_json
from studio.api.routes import changes, games, jobs

DESCRIPTION = """Make, change and publish games. Issue a key on the [API keys](/keys/) page and press Authorize.
A key reaches only its owner's games and jobs."""


class Key(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        if owner := key_owner(token):
            request.user = owner
        return owner


class StrictParser(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        try:
            return read_json(request.body)
        except ValueError as error:
            raise invalid("body", error) from None


class StudioAPI(NinjaAPI):
    def get_openapi_operation_id(self, operation: Operation) -> str:
        return operation.view_func.__name__

    def on_exception(self, request: HttpRequest, exc: Any) -> HttpResponse:
        match exc:
            case AuthenticationError():
                exc = no_valid_key()
            case ValidationError():
                # A location starts with its source, and in a body also with the view's name for it.
                exc = invalid_fields(
                    error | {"loc": error["loc"][2 if error["loc"][0] == "body" else 1 :]} for error in exc.errors
                )
            case HttpError(__cause__=Exception() as cause):
                # Ninja wraps whatever reading the body raised.
                exc = cause
        return explain(exc).response()


api = StudioAPI(
    title="Ninegate",
    version="1",
    description=DESCRIPTION,
    urls_namespace="v1",
    auth=Key(),
    parser=StrictParser(),
    # Left alone, the page would send the schema's address to a validator on the internet.
    docs=Swagger(settings={"validatorUrl": None}),
)
for module in (jobs, games, changes):
    api.add_router("", module.router)
