import pytest
from django.contrib.auth import get_user

from studio.accounts.services import invite, password_path

PASSWORD = "a long test password"


def test_a_link_sets_the_password_signs_in_and_works_once(client, db):
    link = password_path(invite(name="newcomer"))
    form_url = client.get(link).url
    assert "too short" in client.post(form_url, {"new_password1": "x", "new_password2": "x"}).text

    assert client.post(form_url, {"new_password1": PASSWORD, "new_password2": PASSWORD}).url == "/"
    assert get_user(client).username == "newcomer"

    client.post("/sign-out/")
    assert "This link no longer works" in client.get(link, follow=True).text
    assert get_user(client).is_anonymous


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [("/games/", "/games/"), ("//example.test/", "/"), ("https://example.test/", "/"), ("x", "/")],
)
def test_signing_in_leads_only_to_our_own_pages(client, creator, wanted, reached):
    response = client.post("/sign-in/", {"username": "creator", "password": PASSWORD}, query_params={"next": wanted})
    assert response.url == reached


def test_wrong_passwords_are_told_so_and_then_throttled(client, creator):
    tries = [client.post("/sign-in/", {"username": "creator", "password": "wrong"}) for _ in range(6)]
    assert "The name or the password is wrong." in tries[0].text
    assert (tries[-1].status_code, "Too many wrong passwords" in tries[-1].text) == (429, True)


def test_the_language_switch_keeps_the_page(client, db):
    response = client.post("/language/", {"language": "zh-hans", "next": "/sign-in/"}, follow=True)
    assert response.redirect_chain == [("/sign-in/", 302)]
    assert '<html lang="zh-hans"' in response.text
