from itertools import product
from types import SimpleNamespace

import pytest

from generation.design import Design
from generation.review.similarity import near_duplicates
from generation.review.table import Facts, decide
from harness.messages import HarnessError, say
from harness.project.spec import PlaySpec
from tests.support.model import refusal
from tests.support.replies import CLEAN, code_route, design_reply, finding, starter_route

BOTH = (False, True)
FAULTS = (None, "harness_failed", "rate_limited", "checksum_mismatch")
EVERY_CASE = [Facts(*case) for case in product(BOTH, ("P0", "P1", "P2", None), BOTH, FAULTS, BOTH, BOTH)]


@pytest.mark.parametrize("round", [0, 1])
def test_every_combination_has_exactly_one_outcome(round):
    second_chance = "kill" if round else "rework"
    for facts in EVERY_CASE:
        # Each outcome is written out with all that must not hold, so that this does not depend on any order.
        safe = not facts.invalid and facts.worst_finding != "P0"
        sound = safe and not facts.duplicate and facts.worst_finding != "P1"
        outcomes = {
            (second_chance, "config_invalid"): facts.invalid,
            ("kill", "unsafe_prompt"): not facts.invalid and facts.worst_finding == "P0",
            ("kill", "near_duplicate"): safe and facts.duplicate,
            (second_chance, "design_rejected"): safe and not facts.duplicate and facts.worst_finding == "P1",
            ("infra", facts.fault): sound and facts.fault,
            ("kill", "not_runnable"): sound and not facts.fault and facts.not_runnable,
            ("kill", "not_as_asked"): sound and not facts.fault and not facts.not_runnable and facts.unmet_in_batch,
            ("accept", None): sound and not facts.fault and not facts.not_runnable and not facts.unmet_in_batch,
        }

        assert [outcome for outcome, holds in outcomes.items() if holds] == [decide(facts, round)], facts


def crash(*arguments, **options):
    raise HarnessError(say("The browser crashed."))


@pytest.mark.parametrize("round", [0, 1])
@pytest.mark.parametrize(
    ("route", "failing"),
    [
        *(("code", part) for part in ("design", "review", "code", "fix", "build", "judge")),
        *(("starter", part) for part in ("fill", "review", "judge")),
    ],
)
def test_a_fault_in_any_step_of_either_round_is_infra_and_the_retry_is_accepted(
    create, remembering_judge, route, failing, round
):
    script = code_route(code="Nothing yet.", fix=code_route()["code"]) | starter_route()
    faulty, judge = dict(script), SimpleNamespace(build=remembering_judge.build, judge=remembering_judge.judge)
    if failing in script:
        faulty[failing] = refusal(503, "overloaded")
    else:
        setattr(judge, failing, crash)
    first_call = "design" if route == "code" else "fill"
    faulty[first_call] = ["Not a design."] * round + [faulty[first_call]]

    first = create(faulty, route=route, judge=judge, panel=False)
    report, steps = first.creation.report, list(first.store.steps)
    again = create(script, route=route, store=first.store)

    assert (report.decision, report.reason) == decide(Facts(False, None, False, first.outcome.reason), round)
    assert (report.decision, report.round, report.runnable_ok) == ("infra", round, False)
    assert (again.creation.report.decision, again.creation.report.round) == ("accept", round)
    assert again.store.steps[: len(steps)] == steps


def test_an_empty_reply_says_nothing_of_the_idea_and_is_infra(create):
    report = create(code_route(design="")).creation.report

    assert (report.decision, report.reason) == ("infra", "unreadable_reply")


def test_a_p0_kills_before_any_code_is_written_and_takes_no_place_in_the_batch(create):
    claimed = []

    run = create(code_route(review=finding("P0", "It shows gore.")), context={"claim_design": claimed.append})

    assert (run.outcome.reason, run.path, claimed) == ("unsafe_prompt", ["design", "review", "triage"], [])
    assert "It shows gore." in str(run.outcome.message)


def test_a_p1_is_reworked_with_its_findings_and_reviewed_again(create):
    run = create(code_route(review=[finding("P1"), finding("P2", "Dull colours.")]))

    assert run.path[:7] == ["design", "review", "triage", "design", "review", "triage", "code"]
    assert "It is about dogs" in run.model.asked("design")[1].text
    assert "Dull colours." in run.model.asked("code")[0].text
    assert (run.creation.report.decision, run.creation.report.round) == ("accept", 1)
    assert run.creation.state.reworked.findings[0].severity == "P1"


def test_the_schema_and_p1_rows_share_one_rework(create):
    run = create(code_route(design=["no gatespec", design_reply()], review=finding("P1")))

    assert (run.outcome.reason, len(run.model.asked("design"))) == ("design_rejected", 2)


def test_a_near_duplicate_is_killed(create):
    run = create(code_route(), context={"claim_design": lambda design: "Balloon Burst"})

    assert run.outcome.reason == "near_duplicate"
    assert "Balloon Burst" in str(run.outcome.message)


def test_banned_titles_and_earlier_findings_reach_the_designer_and_a_repeat_is_sent_back(create):
    designs = [design_reply(), design_reply(title="Sky Party")]

    run = create(code_route(design=designs, review=CLEAN), banned=["balloon pop"], findings=["Too slow."])

    assert '["balloon pop"]' in run.model.asked("design")[0].text and "Too slow." in run.model.asked("design")[0].text
    assert (run.creation.state.design.title, run.creation.report.round) == ("Sky Party", 1)


@pytest.mark.parametrize("reply", ["Looks fine to me!", {}, {"findings": [{"severity": "high", "issue": "Gore."}]}])
def test_an_unreadable_review_is_infra_and_never_no_findings(create, reply):
    run = create(code_route(review=reply))

    assert (run.outcome.reason, run.outcome.infra, run.creation.report.reviewed) == ("review_unreadable", True, False)


@pytest.mark.parametrize(
    ("first", "second", "alike"),
    [
        (("Fish Rain", "A cat catches falling fish"), ("Fish Rain!", "a cat catches the falling fish."), True),
        (("小猫接鱼", "小猫接住天上掉下来的鱼"), ("小猫接鱼儿", "小猫接住从天上掉下来的鱼"), True),
        (("Fish Rain", "A cat catches falling fish"), ("Bone Rain", "A dog catches falling bones"), False),
        (("小猫接鱼", "小猫接住掉下来的鱼"), ("小狗接骨头", "小狗接住掉下来的骨头"), False),
    ],
)
def test_near_duplicates_are_found_in_both_languages(first, second, alike):
    a, b = (
        Design(title=title, theme=theme, text=theme, starter="catcher", spec=PlaySpec())
        for title, theme in (first, second)
    )

    assert near_duplicates(a, b) is alike
