"""What model calls add up to. Usage, the spending cap, a game's cost and a batch's ledger all count them here."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Q, QuerySet, Sum


@dataclass(frozen=True)
class Spending:
    """`calls` are those that a model answered. `cost` is the dollars of all but the `unpriced_calls`."""

    calls: int = 0
    unpriced_calls: int = 0
    tokens: int = 0
    cost: float = 0

    @property
    def dollars(self) -> float | None:
        """None as soon as one price is unknown."""
        return None if self.unpriced_calls else self.cost


SUMS = {
    "answered": Count("id", filter=~Q(status="failed")),
    "unpriced": Count("id", filter=Q(cost=None)),
    "tokens": Sum("prompt_tokens", default=0) + Sum("completion_tokens", default=0),
    "dollars": Sum("cost", default=0.0),
}


def spending_of(calls: QuerySet[Any]) -> Spending:
    sums = calls.aggregate(**SUMS)
    return Spending(*(sums[name] for name in SUMS))


def spending_by(calls: QuerySet[Any], *columns: str) -> dict[tuple[Any, ...], Spending]:
    rows = calls.order_by().values(*columns).annotate(**SUMS).values_list(*columns, *SUMS)
    return {row[: len(columns)]: Spending(*row[len(columns) :]) for row in rows}


def total(parts: Iterable[Spending]) -> Spending:
    return Spending(*map(sum, zip(*(vars(part).values() for part in parts), strict=True)))
