"""A scripted model for batches, which answers each idea by the words in it."""

import json
import re

from tests.support.model import refusal
from tests.support.replies import CLEAN, fill_reply, finding


def idea_in(request):
    return json.loads(re.search(r'^The idea: (".*")$', request.body["messages"][1]["content"], re.MULTILINE)[1])


def fill(request):
    idea = idea_in(request)
    if "refused" in idea:
        return refusal(400, "Not this one.")
    return "not JSON" if "garbled" in idea else fill_reply(subject=idea, title=idea[:40])


def review(request):
    idea = idea_in(request)
    return finding("P0", "It is cruel.") if "unsafe" in idea else finding("P1") if "off-topic" in idea else CLEAN


def batch_script(**overrides):
    return {"fill": fill, "review": review, "review-second": CLEAN, "review-version": CLEAN} | overrides
