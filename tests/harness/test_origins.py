import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.origins import is_allowed, origin_of


@pytest.mark.parametrize(
    ("url", "origin"),
    [
        ("HTTPS://CDN.example:443/a.png?b#c", "https://cdn.example"),
        ("http://cdn.example:443", "http://cdn.example:443"),
        ("http://[::1]:80/", "http://[::1]"),
        ("https://游戏.example/", "https://xn--unup4y.example"),
        ("https://name:secret@cdn.example/", "https://cdn.example"),
        ("https://cdn.example@other.example/", "https://other.example"),
        ("https://other.example\\@cdn.example/", None),
        ("https://cdn.example:port/", None),
        ("https://cdn.example:70000/", None),
        ("https://cdn.example/\n", None),
        ("ftp://cdn.example/", None),
        ("cdn.example", None),
        ("http://[", None),
    ],
)
def test_an_origin_has_one_spelling(url, origin):
    assert origin_of(url) == origin


def test_an_origin_is_matched_whole():
    urls = ["https://CDN.example:443/a", "http://cdn.example/a", "https://cdn.example.other.example/", "nonsense"]

    assert [url for url in urls if is_allowed(url, ["https://cdn.example/", "nonsense"])] == urls[:1]


@given(st.text("aZ.:@/\\[]%#?-80é\ud800 ", max_size=20))
def test_any_text_has_no_origin_or_one_that_is_its_own(rest):
    origin = origin_of(f"http://{rest}")

    assert origin is None or origin_of(origin) == origin
