"""Changing the desk's endpoints and models. But for `find_endpoint`, call these under `one_decision_at_a_time`."""

import re

from generation.llm import GatewayError, ModelSetupError
from generation.llm.routes import Model, checked_url
from harness.messages import Message, say
from studio.database.storable import storable
from studio.endpoints.current import STAGE
from studio.endpoints.models import Endpoint, OfferedModel
from studio.refusals import Refused

# OpenAI-compatible addresses, as their providers document them.
PROVIDERS = {
    "DeepSeek": "https://api.deepseek.com/v1",
    "Alibaba Model Studio (阿里云百炼)": "https://dashscope.aliyuncs.com/compatible-mode/v1",
    "Zhipu (智谱)": "https://open.bigmodel.cn/api/paas/v4",
    "Moonshot (月之暗面)": "https://api.moonshot.cn/v1",
    "SiliconFlow (硅基流动)": "https://api.siliconflow.cn/v1",
    "Volcengine Ark (火山方舟)": "https://ark.cn-beijing.volces.com/api/v3",
    "OpenRouter": "https://openrouter.ai/api/v1",
    "OpenAI": "https://api.openai.com/v1",
    "Gemini": "https://generativelanguage.googleapis.com/v1beta/openai",
    "Ollama": "http://127.0.0.1:11434/v1",
}


def find_endpoint(*, address: str, key: str) -> Endpoint:
    """Ask an address for its models, and return it unsaved. With no key, the one stored for it is used."""
    from generation.llm.wire import list_models

    try:
        base_url = checked_url(address, address).removesuffix("/chat/completions")
    except ModelSetupError:
        raise Refused("invalid", say("An address looks like https://HOST/v1, with no password or query.")) from None
    if not re.fullmatch(r"[!-~]*", key):
        raise Refused("invalid", say("The key has a space or a non-ASCII character. Paste it again."))
    found = []
    # People leave out /v1, and some providers have none.
    for url in dict.fromkeys([base_url, f"{base_url.removesuffix('/v1')}/v1"]):
        endpoint = Endpoint.objects.filter(base_url=url).first() or Endpoint(base_url=url)
        if key:
            endpoint.seal_key(key)
        found.append(endpoint)
        try:
            endpoint.offers = storable(list_models(Model(url, url, endpoint.open_key())))
        except GatewayError as error:
            if error.code not in ("wrong_address", "refused"):
                raise Refused("invalid", error.message) from None
        else:
            return endpoint
    # It has no list, so the model's name has to be typed.
    return found[0]


def save_endpoint(endpoint: Endpoint) -> None:
    stored = {"sealed_key": endpoint.sealed_key, "offers": endpoint.offers}
    Endpoint.objects.update_or_create(base_url=endpoint.base_url, defaults=stored)


def add_model(*, endpoint: Endpoint, name: str) -> None:
    """The first one does every role."""
    if not name or len(name) > 200 or name == STAGE or not name.isprintable():
        raise Refused("invalid", say("That is not the name of a model or a stage."))
    if other := OfferedModel.objects.filter(name=name).first():
        raise Refused("conflict", say("{model} is already in use, at {url}.", model=name, url=str(other.endpoint)))
    OfferedModel.objects.create(
        endpoint=endpoint, name=name, roles=[] if OfferedModel.objects.exists() else ["default"]
    )


def assign_roles(roles: dict[str, str]) -> None:
    """`roles` gives a model's name for each role that has one."""
    for model in OfferedModel.objects.all():
        model.roles = [role for role, name in roles.items() if name == model.name]
        model.save(update_fields=["roles"])


def remove(thing: Endpoint | OfferedModel) -> None:
    """Its roles go to the default model. That one goes last, so that no other takes over unasked."""
    thing.delete()
    left = list(OfferedModel.objects.all())
    if left and not any("default" in model.roles for model in left):
        raise Refused("invalid", say("Make another model the default first."))


def setup_facts() -> list[Message]:
    """What a change of roles, or a removal, rests on."""
    listed = "; ".join(
        f"{model} ({', '.join(model.roles)})".removesuffix(" ()") for model in OfferedModel.objects.all()
    )
    return [say("The models and their roles are: {models}.", models=listed or "–")]
