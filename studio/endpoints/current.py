"""The models in force: those of the environment if it names any, else those of the desk."""

import os
from functools import cache

from django.conf import settings

from generation.llm import Gateway, load_gateway
from generation.llm.gateway import Patience
from generation.llm.routes import ModelsFile, Routes
from studio.endpoints.models import OfferedModel

STAGE = "default"
# The latest one, by its models' fingerprints. It is kept for what it has learnt of them.
_desk_gateways: dict[tuple[str, ...], Gateway] = {}


@cache
def environment_gateway() -> Gateway | None:
    """Raises ModelSetupError if the settings are half there."""
    return load_gateway(
        base_url=settings.MODEL_BASE_URL,
        api_key=settings.MODEL_API_KEY,
        model=settings.MODEL_NAME,
        image_model=settings.IMAGE_MODEL_NAME,
        models_file=settings.MODELS_FILE,
        environ=os.environ,
        wait_seconds=settings.MODEL_WAIT_SECONDS,
        deadline_seconds=settings.MODEL_DEADLINE_SECONDS,
    )


def gateway() -> Gateway | None:
    """None if no model is set up. The desk's are read each time, so that a change holds at once on every machine."""
    if configured := environment_gateway():
        return configured
    offered = list(OfferedModel.objects.select_related("endpoint"))
    if not offered:
        return None
    key = tuple(model.fingerprint for model in offered)
    if (known := _desk_gateways.get(key)) is None:
        known = Gateway(_routes(offered), Patience(settings.MODEL_WAIT_SECONDS, settings.MODEL_DEADLINE_SECONDS))
        _desk_gateways.clear()
        _desk_gateways[key] = known
    return known


def _routes(offered: list[OfferedModel]) -> Routes:
    keys = {model.name: key for model in offered if (key := model.endpoint.open_key())}
    entries = {
        model.name: model.entry().model_copy(
            update={"base_url": model.endpoint.base_url, "api_key_env": model.name if model.name in keys else ""}
        )
        for model in offered
    }
    roles = {role: model.name for model in offered for role in model.roles}
    second_reviewer = roles.pop("second_reviewer", "")
    file = ModelsFile(stages={STAGE: roles}, models=entries, second_reviewer=second_reviewer)
    return Routes(file, base_url="", api_key="", model="", environ=keys)
