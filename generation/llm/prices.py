"""What a call costs: from a new-api gateway's price list, from the reply itself, or from the models file."""

import re
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ConfigDict, NonNegativeFloat, PositiveFloat, ValidationError, model_validator

MILLION = 1_000_000
# new-api lists this ratio for a model that nobody has priced.
UNPRICED_RATIO = 37.5
TERM = r"(\w+)\*(\d+(?:\.\d+)?)"
TIER = re.compile(rf'tier\("[^"]*",({TERM}(?:\+{TERM})*)\)')
BY_LENGTH = re.compile(r'(?:len|p)(<=?)(\d+)\?(tier\("[^"]*",[^()]*\)):(.+)')
TERM_FIELDS = {"p": "input", "c": "output", "cr": "cached_input", "cc": "cache_write", "img": "image_input"}


@dataclass(frozen=True)
class Usage:
    """Token counts. `prompt` includes the cached, cache-write and image tokens."""

    prompt: int = 0
    completion: int = 0
    cached: int = 0
    cache_write: int = 0
    image: int = 0
    # What the gateway says that the call cost.
    dollars: float | None = None


class Price(BaseModel):
    """Dollars per million tokens, plus dollars per call. Kinds of input with no price of their own cost `input`."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    input: NonNegativeFloat
    output: NonNegativeFloat
    cached_input: NonNegativeFloat | None = None
    cache_write: NonNegativeFloat | None = None
    image_input: NonNegativeFloat | None = None
    per_call: NonNegativeFloat = 0

    @model_validator(mode="before")
    @classmethod
    def _may_be_per_call_alone(cls, given: Any) -> Any:
        return {"input": 0, "output": 0, **given} if isinstance(given, dict) and set(given) == {"per_call"} else given

    def dollars(self, usage: Usage) -> float:
        kinds = [
            (usage.cached, self.cached_input),
            (usage.cache_write, self.cache_write),
            (usage.image, self.image_input),
        ]
        special = [(tokens, rate) for tokens, rate in kinds if rate is not None]
        plain = max(0, usage.prompt - sum(tokens for tokens, _ in special))
        charged = [*special, (plain, self.input), (usage.completion, self.output)]
        return self.per_call + sum(tokens * rate for tokens, rate in charged) / MILLION


class QuotaPrice(Price):
    """new-api charges whole units of quota, and at least one unless the model is free."""

    quota_per_dollar: PositiveFloat

    def dollars(self, usage: Usage) -> float:
        quota = super().dollars(usage) * self.quota_per_dollar
        return (max(1, int(quota + 0.5)) if quota else 0) / self.quota_per_dollar


def cost_dollars(usage: Usage, price: Price | None) -> float | None:
    """new-api passes on what its upstream charged, but bills by its own list."""
    if price and (usage.dollars is None or isinstance(price, QuotaPrice)):
        return price.dollars(usage)
    return usage.dollars


class PricingRow(BaseModel):
    quota_type: int
    model_ratio: float = 0
    completion_ratio: float = 1
    model_price: float = 0
    cache_ratio: float | None = None
    create_cache_ratio: float | None = None
    image_ratio: float | None = None
    billing_mode: str | None = None
    billing_expr: str | None = None

    def rates(self, quota_per_dollar: float, prompt_tokens: int) -> dict[str, float] | None:
        """The fields of a Price before the group's ratio, or None if the row does not settle them."""
        if self.billing_mode == "tiered_expr":
            return _tier_rates("".join((self.billing_expr or "").split()).removeprefix("v1:"), prompt_tokens)
        if self.quota_type == 1:
            return {"input": 0, "output": 0, "per_call": self.model_price}
        if self.quota_type != 0 or self.model_ratio == UNPRICED_RATIO or "model_ratio" not in self.model_fields_set:
            return None
        ratios = {
            "input": 1,
            "output": self.completion_ratio,
            "cached_input": self.cache_ratio,
            "cache_write": self.create_cache_ratio,
            "image_input": self.image_ratio,
        }
        base = self.model_ratio * MILLION / quota_per_dollar
        return {name: base * ratio for name, ratio in ratios.items() if ratio is not None}


def published_price(pricing: Any, status: Any, *, model: str, group: str, prompt_tokens: int) -> Price | None:
    """Read one model's price from the bodies of new-api's /api/pricing and /api/status, which may be anything."""
    try:
        row = next(PricingRow.model_validate(row) for row in pricing["data"] if row["model_name"] == model)
        group_ratio = pricing["group_ratio"][group]
        quota_per_dollar = ((status or {}).get("data") or {}).get("quota_per_unit") or 500_000
        rates = row.rates(quota_per_dollar, prompt_tokens)
        if rates is None:
            return None
        scaled = {name: rate * group_ratio for name, rate in rates.items()}
        return QuotaPrice(**scaled, quota_per_dollar=quota_per_dollar)
    except (StopIteration, LookupError, TypeError, AttributeError, ValidationError):
        return None


def _tier_rates(expression: str, prompt_tokens: int) -> dict[str, float] | None:
    """Read flat prices and tiers by prompt length. Rules on the hour or the request leave the price unknown."""
    if choice := BY_LENGTH.fullmatch(expression):
        comparison, bound, short, long = choice.groups()
        if _tier_rates(long, prompt_tokens) is None:
            return None
        is_short = prompt_tokens < int(bound) or (comparison == "<=" and prompt_tokens == int(bound))
        return _tier_rates(short if is_short else long, prompt_tokens)
    tier = TIER.fullmatch(expression)
    if not tier:
        return None
    rates = {TERM_FIELDS[name]: float(rate) for name, rate in re.findall(TERM, tier[1]) if name in TERM_FIELDS}
    return {"input": 0, "output": 0} | rates
