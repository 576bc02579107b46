import json

import pytest

from studio.api.parsing import MAX_VALUES, read_json


def test_a_swarm_of_values_is_refused_and_the_same_text_in_a_string_is_not():
    swarm = json.dumps([{"a": '"\\'}] * MAX_VALUES)

    with pytest.raises(ValueError, match="over 100,000"):
        read_json(swarm.encode())
    assert read_json(json.dumps([swarm]).encode("utf-8-sig")) == [swarm]
