"""Telling a gateway's errors apart. The body decides before the status, because gateways disagree on statuses."""

import json
import re
from typing import Any

from generation.llm.errors import GatewayError
from generation.llm.routes import Model
from harness.messages import say

NO_CREDIT = re.compile(
    r"insufficient[_ ](user[_ ])?(quota|balance|credit|funds)|pre_consume_token_quota_failed|credit balance"
    r"|billing_hard_limit|arrearage|余额不足|额度不足|额度已用尽|欠费",
    re.IGNORECASE,
)
# DashScope and Gemini call a throttle a lack of quota. Only such marks tell it from an empty account.
THROTTLE = re.compile(r"token-limit|rate[-_ ]limit|per[-_ ]?minute|\b[TR]PM\b|retry in \d|限流", re.IGNORECASE)
BAD_KEY = re.compile(r"invalid[_ ]api[_ ]key|api key not valid|authentication_error|无效的令牌", re.IGNORECASE)
NO_MODEL = re.compile(
    r"model_not_found|model.{0,80}(not found|not exist)|supported (api )?model names"
    r"|(invalid|unknown|not a valid) model|no endpoints found for|无可用渠道|模型不存在",
    re.IGNORECASE,
)
FILTERED = re.compile(
    r"content[_ ](filter|policy|management)|data_?inspection|sensitive|inappropriate|\bsafety\b|recitation"
    r"|prohibited_content|^refusal$|敏感",
    re.IGNORECASE,
)
TOO_LONG = re.compile(r"context[_ ](length|size|window)|prompt is too long|^model_length$", re.IGNORECASE)
RATE_LIMIT = re.compile(r"rate[_ ]limit", re.IGNORECASE)
# OpenRouter and llama-server turn pictures down under 404 and 500.
NO_PICTURES = re.compile(r"image input", re.IGNORECASE)
WHOLE_FINISHES = ("stop", "end_turn", "stop_sequence", "eos", "eos_token")
CUT_FINISHES = ("length", "max_tokens")
# MiniMax answers HTTP 200 with its own code in `base_resp`.
MINIMAX_STATUSES = {1002: 429, 1004: 401, 1008: 402, 2013: 400, 2049: 401}


def refusal(model: Model, said: str) -> GatewayError:
    """The gateway turned the request itself down. `said` may name the parameter that it dislikes."""
    if FILTERED.search(said):
        code = "filtered"
        message = say(
            "The content filter of {model} stopped the reply. Reword the idea. The gateway said: {said}",
            model=model.name,
            said=said,
        )
    elif TOO_LONG.search(said):
        code = "prompt_too_long"
        message = say(
            "The request does not fit the context of {model}. Use a model with a longer context, "
            "or the starter route. The gateway said: {said}",
            model=model.name,
            said=said,
        )
    else:
        code = "refused"
        message = say("The gateway refused the request to {model}: {said}", model=model.name, said=said)
    return GatewayError(code, message, fatal=True, said=said)


def fault_in_finish(model: Model, reason: str) -> GatewayError | None:
    """Only a known finish is the model's own. `[DONE]` is no proof: new-api adds it to broken streams."""
    if reason in (*WHOLE_FINISHES, *CUT_FINISHES):
        return None
    if FILTERED.search(reason) or TOO_LONG.search(reason):
        return refusal(model, model.hide_key(reason)[:400])
    return broken_stream(model)


def broken_stream(model: Model) -> GatewayError:
    message = say("The reply of {model} broke off before its end. Try again later.", model=model.name)
    return GatewayError("broken_stream", message)


def fault_in_chunk(model: Model, chunk: dict[str, Any]) -> GatewayError | None:
    """The error that a body sent under HTTP 200 holds, if any."""
    minimax = chunk.get("base_resp")
    if isinstance(minimax, dict) and minimax.get("status_code"):
        return fault(model, MINIMAX_STATUSES.get(minimax["status_code"], 500), str(minimax.get("status_msg")))
    if error := chunk.get("error"):
        code = str(error.get("code")) if isinstance(error, dict) else ""
        return fault(model, int(code) if re.fullmatch("[45][0-9][0-9]", code) else 500, json.dumps(chunk))
    return None


def fault(model: Model, status: int, body: str, retry_after: str = "") -> GatewayError:
    """Turn an error response into an error that says what to do."""
    said = model.hide_key(_gist(body[:20_000]))[:600]
    name = model.name
    throttled = status == 429 and (retry_after or THROTTLE.search(said))
    if status == 402 or (NO_CREDIT.search(said) and not throttled):
        message = say(
            "The account for {model} has no credit left. Top it up, or choose another model. The gateway said: {said}",
            model=name,
            said=said,
        )
        return GatewayError("no_credit", message, fatal=True)
    if status == 401 or BAD_KEY.search(said):
        message = say(
            "The gateway did not accept the API key for {model}. Check it on the Models page, or in OPENAI_API_KEY "
            "(or the model's api_key_env), and that the key is not spent or expired. The gateway said: {said}",
            model=name,
            said=said,
        )
        return GatewayError("bad_key", message, fatal=True)
    if NO_MODEL.search(said):
        message = say(
            "The gateway does not offer {model}. Check its name on the Models page, or in NINEGATE_MODEL "
            "or the models file. The gateway said: {said}",
            model=name,
            said=said,
        )
        return GatewayError("no_such_model", message, fatal=True)
    if NO_PICTURES.search(said):
        return refusal(model, said)
    if status in (404, 405) or 300 <= status < 400:
        return wrong_address(model, said)
    if status == 429 or RATE_LIMIT.search(said):
        message = say(
            "The gateway is limiting requests to {model}. Try again later. It said: {said}", model=name, said=said
        )
        return GatewayError(
            "rate_limited", message, retry_after_seconds=int(retry_after) if retry_after.isdecimal() else 0
        )
    # new-api reports some bad requests as HTTP 500.
    if (status < 500 and status not in (408, 409)) or TOO_LONG.search(said) or FILTERED.search(said):
        return refusal(model, said or f"HTTP {status}")
    message = say("The gateway failed on {model}. Try again later. It said: {said}", model=name, said=said or status)
    return GatewayError("server_error", message, said=said)


def wrong_address(model: Model, said: str = "") -> GatewayError:
    if model.base_url.endswith("/v1"):
        message = say("There is no chat API at {url}. Check OPENAI_BASE_URL, and http or https.", url=model.base_url)
    else:
        root = model.base_url.removesuffix("/chat/completions").removesuffix("/v1")
        message = say("There is no chat API at {url}. Set OPENAI_BASE_URL to {root}/v1.", url=model.base_url, root=root)
    return GatewayError("wrong_address", message, fatal=True, said=said)


def _gist(body: str) -> str:
    """The code, type and parameter count too: old new-api overwrites the message of every upstream 429."""
    try:
        parsed = json.loads(body)
    except (ValueError, RecursionError):
        return " ".join(re.sub(r"<[^<>]*>", " ", body).split())
    if isinstance(parsed, list) and parsed:  # Gemini's errors come in a list.
        parsed = parsed[0]
    error = parsed.get("error", parsed) if isinstance(parsed, dict) else parsed
    if not (isinstance(error, dict) and error.get("message")):
        return error if isinstance(error, str) else json.dumps(error, ensure_ascii=False)
    labels = ", ".join(dict.fromkeys(str(error[name]) for name in ("code", "type", "param") if error.get(name)))
    return f"[{labels}] {error['message']}" if labels else str(error["message"])
