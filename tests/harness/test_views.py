import random

from harness.judge.views import as_changes, cut


def test_a_later_view_shows_only_what_changed():
    pads = [{"id": id, "danger": False} for id in range(3)]
    first = {"phase": "playing", "score": 0, "lives": 3, "pads": pads, "board": [0, 0], "hint": "Go"}
    later = {
        "phase": "playing",
        "score": 0,
        "lives": 3,
        "pads": [*pads[:2], {"id": 2, "danger": True}],
        "board": [0, 1],
    }

    assert list(as_changes([first, later])) == [
        first,
        {
            "hint": None,
            "phase": "playing",
            "score": 0,
            "pads": ["2 as before", {"id": 2, "danger": True}],
            "board": [0, 1],
        },
    ]


def test_no_new_value_is_left_out_whatever_a_view_holds():
    draw = random.Random(4)
    things = [None, 1, "a", [1], {"id": 1}, {"id": 1, "x": 2}, {"id": [2]}, {"id": None}, {"x": 1}]
    views = [{name: draw.choices(things, k=draw.randrange(4)) for name in draw.sample("abc", 2)} for _ in range(300)]

    for before, view, shown in zip(views, views[1:], list(as_changes(views))[1:], strict=False):
        for name, value in view.items():
            assert all(thing in before.get(name, []) or thing in shown[name] for thing in value)


def test_long_lists_are_cut_but_for_the_buttons():
    assert cut({"fish": [1.2345, 2, 3], "buttons": [1, 2, 3]}, 1) == {
        "fish": [1.23, "and 2 more"],
        "buttons": [1, 2, 3],
    }
