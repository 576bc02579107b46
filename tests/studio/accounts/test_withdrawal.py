"""Access that has been withdrawn stays withdrawn."""

import asyncio

import pytest
from channels.db import database_sync_to_async
from channels.testing import WebsocketCommunicator
from django.test import Client
from django.urls import reverse

from studio import asgi
from studio.accounts.models import User
from studio.accounts.services import invite, password_path
from studio.api.keys import issue_key, key_owner, revoke_key
from studio.jobs.models import Job
from studio.web import sockets


def opens(link):
    return Client().get(link, follow=True).context["validlink"]


def change(user, **fields):
    user = User.objects.get(pk=user.pk)
    vars(user).update(fields)
    user.save(update_fields=fields)


def test_switching_an_account_on_again_brings_back_no_session_link_or_key(client, creator):
    client.force_login(creator)
    link, (_, secret) = password_path(creator), issue_key(owner=creator, label="old")
    assert opens(link) and key_owner(secret) and client.get(reverse("web:games")).status_code == 200

    change(creator, is_active=False)
    assert not opens(link)
    creator = invite(name="creator")

    assert not opens(link) and not key_owner(secret) and client.get(reverse("web:games")).status_code == 302
    client.force_login(creator)
    assert client.get(reverse("web:games")).status_code == 200
    assert opens(password_path(creator)) and key_owner(issue_key(owner=creator, label="new")[1])


def test_a_new_link_ends_the_earlier_one_even_in_a_tab_that_has_it_open(client, db):
    user = invite(name="newcomer")
    form = client.get(password_path(user)).url

    newer = password_path(user)

    client.post(form, dict.fromkeys(["new_password1", "new_password2"], "a long new password"))
    assert not User.objects.get().has_usable_password() and opens(newer)


def test_an_admin_who_is_demoted_keeps_no_link_to_another_account(client, admin, creator):
    client.force_login(admin)
    link = client.post(reverse("desk:new_link", args=[creator.pk])).context["path"]
    change(admin, first_name="still an admin")
    assert opens(link)

    change(admin, is_staff=False)

    assert not opens(link)


@pytest.mark.parametrize("how", ["signed out", "switched off", "demoted", "new password", "key revoked"])
def test_a_socket_closes_when_its_watcher_loses_the_right(how, transactional_db, client, admin, creator, monkeypatch):
    monkeypatch.setattr(sockets, "RECHECK_SECONDS", 0)
    monkeypatch.setattr(sockets, "IDLE_RECHECK_SECONDS", 0.05)
    job = Job.objects.create(owner=creator, kind="check")
    key, secret = issue_key(owner=creator, label="watcher")
    client.force_login(admin)
    path = f"/api/v1/jobs/{job.pk}/events" if how == "key revoked" else f"/ws/jobs/{job.pk}/"
    cookie = f"sessionid={client.cookies['sessionid'].value}"
    headers = {"host": "localhost", "origin": "http://localhost", "cookie": cookie, "authorization": f"Bearer {secret}"}
    withdraw = {
        "signed out": client.logout,
        "switched off": lambda: change(admin, is_active=False),
        "demoted": lambda: change(admin, is_staff=False),
        "new password": lambda: change(admin, password="another hash"),
        "key revoked": lambda: revoke_key(key=key),
    }[how]

    async def watch():
        socket = WebsocketCommunicator(asgi.application, path, [(k.encode(), v.encode()) for k, v in headers.items()])
        await socket.connect(30)
        assert (await socket.receive_json_from(30))["status"] == "queued"
        assert await socket.receive_nothing(0.15)
        await database_sync_to_async(withdraw)()
        assert (await socket.receive_output(30))["type"] == "websocket.close"
        await socket.disconnect()

    asyncio.run(watch())
