import itertools
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from generation.batch.ledger import Entry
from generation.batch.pace import Pace
from generation.batch.rechecks import SecondReview, drift, still_to_check
from generation.batch.stops import reason_to_stop
from generation.batch.summary import summarise
from generation.review.findings import Finding

LETTERS = {"a": "accept", "i": "infra", "p": "pending"}


def entries(letters):
    """Any other letter is a kill with that letter as its reason."""
    return [
        Entry(number=number, idea="x", decision=LETTERS.get(letter, "kill"), reason=letter, findings=[])
        for number, letter in enumerate(letters)
    ]


@pytest.mark.parametrize(
    ("letters", "reason"),
    [
        ("i", None),
        ("iiiaaaaaaa", None),
        ("iiii", "too_much_infra"),
        ("a" * 14 + "i" * 6, None),
        ("a" * 14 + "i" * 7, "too_much_infra"),
        ("xxxx", None),
        ("axxxxx", "same_kill"),
        ("xxxixx", "same_kill"),
        ("xxxaxx", None),
        ("xxxxy", None),
        ("aaaaa", None),
    ],
)
def test_a_batch_stops_over_thirty_percent_infra_or_at_five_like_kills(letters, reason):
    stop = reason_to_stop(entries(letters), size=100)
    assert (stop and stop.reason) == reason


def test_the_accept_rate_leaves_out_infra_and_what_is_pending():
    summary = summarise(entries("aaaaxiip"))
    assert (summary.submitted, summary.accept_rate, summary.meets_line) == (7, 0.8, True)
    assert summarise(entries("ii")).accept_rate is None


def test_one_unknown_cost_makes_the_total_unknown():
    assert summarise([Entry(number=1, idea="x", cost_dollars=cost) for cost in (1, None)]).cost_dollars is None


@pytest.mark.parametrize(
    ("letters", "drifts", "seconds"), [("ax", 2, 1), ("a" * 11 + "xxii", 3, 3), ("a" * 200, 10, 40)]
)
def test_samples_have_their_sizes_and_are_not_drawn_twice(letters, drifts, seconds):
    batch = entries(letters)
    for check, size in [("drift", drifts), ("second_review", seconds)]:
        sample = still_to_check(batch, check, seed=1)
        assert len(sample) == size
        for entry in sample:
            entry.rechecks[check] = []
        assert still_to_check(batch, check, seed=1) == []


def test_drift_compares_p0_and_p1_apart_and_ignores_polish():
    batch = entries("aaa")
    for entry, severity in zip(batch, ["P1", "P1", "P2"], strict=True):
        entry.rechecks["drift"] = [Finding(severity=severity, issue="x")]
    assert drift(batch).model_dump() == {"sampled": 3, "agreeP0": 3, "agreeP1": 1}


def test_only_disagreement_above_a_tenth_freezes():
    assert [SecondReview(sampled=size, disagreed=1).freezes for size in (9, 10)] == [True, False]


def test_calls_start_apart():
    pace, before = Pace(at_once=4, gap_seconds=0.05), time.monotonic()

    def start(_):
        with pace.turn():
            return time.monotonic() - before

    with ThreadPoolExecutor(4) as pool:
        starts = sorted(pool.map(start, range(4)))
    assert all(start >= earliest for start, earliest in zip(starts, itertools.count(0, 0.05)))
