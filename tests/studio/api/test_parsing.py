import json

import pytest

from generation.starters import STARTERS
from studio.api.parsing import MAX_VALUES, read_json
from studio.backend.wire import check_files
from studio.jobs.services import start_check
from studio.refusals import Refused


def test_a_swarm_of_values_is_refused_and_the_same_text_in_a_string_is_not():
    swarm = json.dumps([{"a": '"\\'}] * MAX_VALUES)

    with pytest.raises(ValueError, match="over 100,000"):
        read_json(swarm.encode())
    assert read_json(json.dumps([swarm]).encode("utf-8-sig")) == [swarm]


def test_source_that_would_take_gigabytes_to_parse_is_refused_and_a_large_picture_is_not(creator):
    files, dense = STARTERS["catcher"].example(), "0," * 130_000

    assert check_files(files | {"more.js": f"export const picture = '{dense}';"})
    with pytest.raises(ValueError, match="250,000 tokens"):
        check_files(files := files | {"more.js": f"export const level = [{dense}];"})
    with pytest.raises(Refused, match="250,000 tokens"):
        start_check(owner=creator, files=files)
