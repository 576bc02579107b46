from django.urls import reverse
from playwright.sync_api import expect

from studio.api.models import ApiKey
from studio.audit.models import AuditEntry
from tests.support.browser import PHONE, assert_accessible, sign_in
from tests.support.callers import Caller, error_of


def issue(client, user, **fields):
    client.force_login(user)
    return client.post(reverse("api:keys"), {"label": "my script", **fields}).context["secret"]


def test_a_key_is_shown_once_stored_hashed_and_can_be_revoked(client, creator):
    secret = issue(client, creator)
    api, key = Caller(secret, "/api/v1"), ApiKey.objects.get()

    assert api.get("/usage").status_code == 200
    assert secret not in client.get(reverse("api:keys")).text
    assert secret not in str([*ApiKey.objects.values(), *AuditEntry.objects.values()])
    assert ApiKey.objects.get().last_used_at

    client.post(reverse("api:revoke", args=[key.pk]))

    assert error_of(api.get("/usage"), 401)
    assert AuditEntry.objects.filter(by=creator).count() == 2


def test_only_an_admin_issues_a_services_key(client, creator, admin):
    issue(client, creator, service="platform")
    issue(client, admin, service="platform")

    owners = ApiKey.objects.order_by("pk").values_list("owner__username", flat=True)
    assert list(owners) == ["creator", "service:platform"]


def test_a_key_stops_working_with_its_owners_account(api, creator):
    creator.is_active = False
    creator.save()

    assert error_of(api.get("/usage"), 401)


def test_a_session_is_no_key(client, creator):
    client.force_login(creator)

    assert error_of(client.get("/api/v1/usage"), 401)


def test_a_key_is_issued_and_tried_in_the_reference_with_nothing_from_another_host(page, creator):
    sign_in(page, creator)
    page.goto(reverse("api:keys"))
    page.get_by_label("What is it for?").fill("my script")
    page.get_by_role("button", name="Issue a key").click()
    secret = page.locator("#new-key").inner_text()
    page.set_viewport_size(PHONE)
    assert_accessible(page)

    page.get_by_role("link", name="API reference").click()
    page.get_by_role("button", name="Authorize").first.click()
    page.locator(".auth-container input").fill(secret)
    page.get_by_role("button", name="Apply credentials").click()
    page.locator(".btn-done").click()
    page.locator("[data-path='/api/v1/usage']").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()

    expect(page.locator(".live-responses-table")).to_contain_text("usedToday")
    page.locator(".opblock-post [data-path='/api/v1/jobs']").click()
    expect(page.locator(".opblock-post .body-param__example")).to_have_text('{ "idea": "a cat catches falling fish" }')
