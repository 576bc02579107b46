import pytest

from studio.accounts.models import Level, User
from studio.accounts.services import PasswordTokens, first_admin, invite, password_link, password_path, service_account
from studio.refusals import Refused

pytestmark = pytest.mark.django_db


def token_of(user):
    return password_path(user).strip("/").rpartition("/")[2]


def test_an_invited_person_has_no_password_and_a_limited_level():
    user = invite(name="小明")

    assert not user.has_usable_password()
    assert (user.is_staff, user.level.name, user.level.daily_quota) == (False, "standard", 30)


def test_the_link_stops_working_once_a_password_is_set():
    user = invite(name="someone")
    token = token_of(user)
    assert PasswordTokens().check_token(user, token)

    user.set_password("a long test password")

    assert not PasswordTokens().check_token(user, token)


def test_the_link_starts_with_the_public_address(settings):
    settings.PUBLIC_URL = "https://games.example.com"

    assert password_link(invite(name="someone")).startswith("https://games.example.com/")


def test_inviting_again_finds_the_same_person_and_takes_nothing_away(make_user):
    user = make_user("Boss", admin=True, level="pro")

    again = invite(name="boss")

    assert (again.pk, again.is_staff, again.level.name, again.has_usable_password()) == (user.pk, True, "pro", True)
    assert invite(name="boss", level=Level.objects.get(name="trial")).level.name == "trial"


@pytest.mark.parametrize("name", ["", "two words", "x" * 151, "service:terminal", "<b>", "nul\0"])
def test_a_bad_name_is_refused(name):
    with pytest.raises(Refused, match="A name has"):
        invite(name=name)
    assert not User.objects.exists()


def test_there_is_a_first_admin_only_until_an_admin_has_a_password():
    admin = first_admin()
    assert admin.is_staff and not admin.has_usable_password()
    assert first_admin() == admin

    admin.set_password("a long test password")
    admin.save()

    assert first_admin() is None


def test_a_creator_named_admin_does_not_become_the_first_admin(make_user):
    creator = make_user("admin")

    assert first_admin() != creator
    creator.refresh_from_db()
    assert not creator.is_staff


def test_a_service_has_no_password_and_no_quota():
    service = service_account("backend")

    assert service == service_account("backend")
    assert (service.is_service, service.has_usable_password(), service.level.daily_quota) == (True, False, None)
