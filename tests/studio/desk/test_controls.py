import pytest
from django.test import Client
from django.urls import reverse

from generation.state import Request
from studio.accounts.models import Level, User
from studio.audit.models import AuditEntry
from studio.jobs.models import Controls
from studio.jobs.services import start_create
from studio.refusals import Refused
from studio.web.wording import translate


@pytest.fixture(autouse=True)
def as_admin(client, admin):
    client.force_login(admin)


def audit_log():
    return [translate(entry.action) for entry in AuditEntry.objects.order_by("pk")]


def level(name):
    return Level.objects.get(name=name).pk


def test_an_invited_person_sets_a_password_at_their_link(client):
    link = client.post(reverse("desk:people"), {"name": "newcomer", "level": level("trial")}).context["path"]

    guest = Client()
    guest.post(guest.get(link).url, dict.fromkeys(["new_password1", "new_password2"], "a long new password"))

    user = User.objects.get(username="newcomer")
    assert (user.check_password("a long new password"), user.level.name, user.is_staff) == (True, "trial", False)
    assert audit_log() == ["Invited newcomer as a creator."]


@pytest.mark.parametrize(("name", "error"), [("CREATOR", "That name is taken"), ("two words", "no spaces")])
def test_a_name_that_is_taken_or_invalid_gets_no_link(name, error, client, creator):
    response = client.post(reverse("desk:people"), {"name": name, "level": level("trial"), "admin": "on"})

    assert response.status_code == 400 and error in response.text
    assert User.objects.filter(is_staff=True).count() == 1


def test_a_persons_level_can_be_set_and_their_account_switched_off(client, creator):
    theirs = Client()
    theirs.force_login(creator)

    client.post(reverse("desk:person", args=[creator.pk]), {"level": level("trial")})

    assert theirs.get(reverse("web:games")).status_code == 302
    assert audit_log() == ["creator: set “Level” to trial.", "creator: set “Can sign in” to off."]


def test_an_admin_cannot_lock_themselves_out(client, admin):
    client.post(reverse("desk:person", args=[admin.pk]), {"level": level("trial")})

    admin.refresh_from_db()
    assert (admin.is_staff, admin.is_active, admin.level.name) == (True, True, "trial")


def test_the_switches_take_effect_and_each_change_is_logged(client, creator):
    data = {"paused": "on", "daily_cap_dollars": "2.5", "retention_days": "", "auto_approve": "on"}
    data["allows_links"] = "on"

    assert "The studio is paused" in client.post(reverse("desk:settings"), data, follow=True).text

    with pytest.raises(Refused, match="paused"):
        start_create(owner=creator, request=Request(idea="a cat"))
    controls = Controls.load()
    assert (controls.daily_cap_dollars, controls.retention_days) == (2.5, None)
    assert Controls.load().auto_approve
    assert len(audit_log()) == 4


@pytest.mark.parametrize(
    "bad", [{"daily_cap_dollars": "-1"}, {"daily_cap_dollars": "nan"}, {"retention_days": "9" * 9}]
)
def test_a_bad_setting_saves_nothing(bad, client):
    assert client.post(reverse("desk:settings"), {"paused": "on", "auto_approve": "on"} | bad).status_code == 400

    assert not Controls.load().paused and not Controls.load().auto_approve


def test_levels_can_be_edited_and_added(client, make_user):
    formset = client.get(reverse("desk:settings")).context["levels"]
    fields = [field for form in [formset.management_form, *formset] for field in form]
    data = {field.html_name: field.value() for field in fields if field.value() is not None}
    new = formset.forms[-1].prefix

    client.post(
        reverse("desk:levels"), data | {"form-0-daily_quota": 0, f"{new}-name": "class", f"{new}-daily_quota": 2}
    )

    with pytest.raises(Refused, match="quota"):
        start_create(owner=make_user("pupil", level=Level.objects.first().name), request=Request(idea="a cat"))
    assert Level.objects.values_list("name", "daily_quota", "jobs_at_once").last() == ("class", 2, None)


def test_admins_are_told_when_the_spending_cap_is_reached(client):
    for cap, is_told in ((1, False), (0, True)):
        Controls.objects.update_or_create(pk=1, defaults={"daily_cap_dollars": cap})
        assert ("has reached the cap" in client.get(reverse("desk:jobs")).text) == is_told
