"""What a process knows of its models, shared by all of its jobs."""

import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from generation.llm.prices import Price, published_price
from generation.llm.request import Dialect
from generation.llm.routes import Model, ModelsFile, Routes, read_models_file

PRICE_LIST_KEPT_SECONDS = 600


@dataclass(frozen=True)
class Patience:
    """`wait_seconds` is the longest time without a new token; `deadline_seconds` covers a question and its retries."""

    wait_seconds: float = 300
    deadline_seconds: float = 1200
    retry_pauses_seconds: tuple[float, ...] = (1, 2, 4)
    rate_limit_pauses_seconds: tuple[float, ...] = (5, 15, 45)


class Gateway:
    def __init__(self, routes: Routes, patience: Patience) -> None:
        self.routes = routes
        self.patience = patience
        # What worked, by model, and the models whose replies need the raised limit.
        self.dialects: dict[str, Dialect] = {}
        self.needing_room: set[str] = set()
        # By image model, the parameters that it refused, with their values.
        self.refused_options: dict[str, set[tuple[str, str]]] = {}
        self._price_lists: dict[str, tuple[float, Any, Any]] = {}
        self._fetching = threading.Lock()

    def dialect(self, model: Model) -> Dialect:
        return self.dialects.get(model.name, Dialect())

    def price(self, model: Model, prompt_tokens: int) -> Price | None:
        """The models file's price, else the one that the gateway publishes, else None."""
        if model.price:
            return model.price
        pricing, status = self._price_list(model.base_url.removesuffix("/v1"))
        return published_price(pricing, status, model=model.name, group=model.group, prompt_tokens=prompt_tokens)

    def _price_list(self, root: str) -> tuple[Any, Any]:
        from generation.llm.wire import fetch_public_json

        with self._fetching:
            expiry, pricing, status = self._price_lists.get(root, (0, None, None))
            if time.monotonic() >= expiry:
                # While the gateway is down its last list stands, and the next call asks again.
                with suppress(ConnectionError):
                    fresh = fetch_public_json(f"{root}/api/pricing")
                    pricing, status = fresh, fresh and fetch_public_json(f"{root}/api/status")
                    self._price_lists[root] = (time.monotonic() + PRICE_LIST_KEPT_SECONDS, pricing, status)
            return pricing, status


def load_gateway(
    *,
    base_url: str = "",
    api_key: str = "",
    model: str = "",
    image_model: str = "",
    models_file: Path | None = None,
    environ: Mapping[str, str] = {},
    wait_seconds: float = Patience.wait_seconds,
    deadline_seconds: float = Patience.deadline_seconds,
) -> Gateway | None:
    """Check the model settings, contacting nothing. None means that no model is configured.

    The OPENAI_ variables alone configure nothing, since many shells have them set for other programs.
    """
    if not (model or image_model or models_file):
        return None
    file = read_models_file(models_file) if models_file else ModelsFile()
    routes = Routes(file, base_url=base_url, api_key=api_key, model=model, environ=environ, image_model=image_model)
    return Gateway(routes, Patience(wait_seconds, deadline_seconds))
