from datetime import timedelta

import pytest
from django.contrib.sessions.backends.db import SessionStore
from django.test import RequestFactory
from django.utils import timezone

from studio.accounts.access import client_address, sign_in
from studio.accounts.models import SignInAttempt
from studio.refusals import Refused

RIGHT = "a long test password"


def attempt(name, password, address="192.0.2.1"):
    request = RequestFactory().post("/", REMOTE_ADDR=address)
    request.session = SessionStore()
    try:
        return sign_in(request, name=name, password=password).username
    except Refused as refusal:
        return refusal.code


def test_the_name_is_matched_whatever_its_case(creator):
    assert attempt(" Creator ", RIGHT) == "creator"


def test_after_five_wrong_passwords_even_the_right_one_waits(creator):
    assert [attempt("creator", "wrong") for _ in range(5)] == ["invalid"] * 5
    assert attempt("CREATOR", RIGHT) == "throttled"

    SignInAttempt.objects.update(created_at=timezone.now() - timedelta(minutes=16))

    assert attempt("creator", RIGHT) == "creator"


def test_wrong_passwords_from_elsewhere_do_not_lock_the_owner_out(creator):
    for _ in range(10):
        attempt("creator", "wrong", address="192.0.2.99")

    assert attempt("creator", RIGHT) == "creator"


def test_one_address_cannot_try_name_after_name(db):
    assert [attempt(f"name{number}", "wrong") for number in range(31)][-2:] == ["invalid", "throttled"]


def test_signing_in_forgives_earlier_slips(creator):
    for _ in range(3):
        assert [attempt("creator", password) for password in ("a", "b", "c", RIGHT)][-1] == "creator"


def test_a_deactivated_person_cannot_sign_in(creator):
    creator.is_active = False
    creator.save()

    assert attempt("creator", RIGHT) == "invalid"


@pytest.mark.parametrize(("behind_proxy", "address"), [(False, "127.0.0.1"), (True, "192.0.2.7")])
def test_only_the_address_that_our_own_proxy_adds_is_believed(settings, behind_proxy, address):
    settings.BEHIND_PROXY = behind_proxy

    assert client_address(RequestFactory().get("/", HTTP_X_FORWARDED_FOR="192.0.2.66, 192.0.2.7")) == address
