"""The one way to a model: routing, limits, retries, prices and a record of every call."""

from generation.llm.calls import Call, Limits, Role
from generation.llm.errors import (
    GatewayError,
    ImagesRefused,
    LimitReached,
    ModelError,
    ModelSetupError,
    UnreadableReply,
)
from generation.llm.gateway import Gateway, load_gateway
from generation.llm.models import Models
from generation.llm.replies import list_errors, parse_json, read_json

__all__ = [
    "Call",
    "Gateway",
    "GatewayError",
    "ImagesRefused",
    "LimitReached",
    "Limits",
    "ModelError",
    "ModelSetupError",
    "Models",
    "Role",
    "UnreadableReply",
    "list_errors",
    "load_gateway",
    "parse_json",
    "read_json",
]
