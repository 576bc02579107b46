import pytest

from generation.review.findings import Finding
from generation.runner.outcome import Outcome
from harness.messages import say
from studio.batches.figures.checks import SecondReview, drift, still_to_check
from studio.batches.figures.ledger import LedgerLine
from studio.batches.figures.summary import summarise
from studio.batches.stops import waste
from studio.jobs.spending import Spending

LETTERS = {"a": "accept", "i": "infra", "p": "pending"}


def lines(letters):
    """Any other letter is a kill with that letter as its reason."""
    return [
        LedgerLine(number=number, idea="x", decision=LETTERS.get(letter, "kill"), reason=letter, findings=[])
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
    outcomes = [
        Outcome(reason=None if each == "a" else each, infra=each == "i", message=say("No.")) for each in letters
    ]
    stop = waste(outcomes, size=100)
    assert (stop and stop.reason) == reason


def test_the_accept_rate_leaves_out_infra_and_what_is_pending():
    summary = summarise(lines("aaaaxiip"))
    assert (summary.submitted, summary.accept_rate, summary.meets_line) == (7, 0.8, True)
    assert summarise(lines("ii")).accept_rate is None


def test_one_unknown_cost_makes_the_total_unknown():
    priced, unpriced = (
        LedgerLine(number=1, idea="x", spent_on={"checks": spent})
        for spent in (Spending(1, 0, 9, 2), Spending(1, 1, 9))
    )
    assert (summarise([priced, priced]).cost_dollars, summarise([priced, unpriced]).cost_dollars) == (4, None)


@pytest.mark.parametrize(
    ("letters", "drifts", "seconds"), [("ax", 2, 1), ("a" * 11 + "xxii", 3, 3), ("a" * 200, 10, 40)]
)
def test_samples_have_their_sizes_and_are_not_drawn_twice(letters, drifts, seconds):
    batch = lines(letters)
    for check, size in [("drift", drifts), ("second_review", seconds)]:
        sample = still_to_check(batch, check, seed=1)
        assert len(sample) == size
        for line in sample:
            line.rechecks[check] = []
        assert still_to_check(batch, check, seed=1) == []


def test_drift_compares_p0_and_p1_apart_and_ignores_polish():
    batch = lines("aaa")
    for line, severity in zip(batch, ["P1", "P1", "P2"], strict=True):
        line.rechecks["drift"] = [Finding(severity=severity, issue="x")]
    assert drift(batch).model_dump() == {"sampled": 3, "agreeP0": 3, "agreeP1": 1}


def test_only_disagreement_above_a_tenth_freezes():
    assert [SecondReview(sampled=size, disagreed=1).freezes for size in (9, 10)] == [True, False]
