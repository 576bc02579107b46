import hashlib
import hmac
import socket
import threading
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from studio.audit.models import AuditEntry
from studio.backend import delivery
from studio.backend.models import Callback
from tests.support.callers import CALLBACK_SECRET, order
from tests.support.receiver import Receiver
from tests.support.servers import wait_until

REFUSAL = (200, '{"code": 500, "msg": "系统异常"}'.encode(), {})


@pytest.fixture
def callback(generate, backend):
    generate(traceId="任务-812")
    backend.delete("/jobs/任务-812")
    return Callback.objects.get()


def make_due():
    Callback.objects.update(next_attempt_at=timezone.now())


def test_the_signature_covers_the_exact_bytes_and_headers_are_settings(callback, deliver, receiver, settings):
    settings.CALLBACK_SIGNATURE_HEADER, settings.CALLBACK_HEADERS = "X-Dify-Signature", {"tenant-id": "1"}

    deliver()

    [request] = receiver.received
    assert "任务".encode() in request.body
    expected = hmac.new(CALLBACK_SECRET.encode(), request.body, hashlib.sha256).hexdigest()
    assert (request.headers["X-Dify-Signature"], request.headers["tenant-id"]) == (expected, "1")
    assert request.path == "/dify/callback-internal"


@pytest.mark.parametrize(
    ("status", "reply", "delivered"),
    [
        (200, b'{"code": 0}', True),
        (200, b'{"code": "0"}', True),
        (200, b'{"ok": true}', True),
        (200, b"thanks", True),
        (200, b"[1]", True),
        (204, b"", True),
        (200, REFUSAL[1], False),
        (200, REFUSAL[1].decode().encode("utf-8-sig"), False),
        (200, REFUSAL[1].decode().encode("gbk"), False),
        (200, b'{"code": 200}', False),
        (200, b'{"code": false}', False),
        (200, b'{"code": 1, "msg": "a\\u0000\\ud800"}', False),
        (200, b" " * (delivery.MAX_REPLY_BYTES + 1), False),
        (404, b"", False),
        (500, b'{"code": 0}', False),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_only_code_0_or_a_2xx_without_an_envelope_is_delivery(callback, deliver, receiver, status, reply, delivered):
    receiver.replies = [(status, reply, {})]

    deliver()

    callback.refresh_from_db()
    assert callback.status == ("delivered" if delivered else "pending")
    assert bool(callback.last_error) != delivered


def test_a_redirect_is_not_followed(callback, deliver, receiver):
    receiver.replies = [(307, b"", {"Location": f"{receiver.origin}/elsewhere"})]

    deliver()

    assert len(receiver.received) == 1
    assert Callback.objects.get().last_error == "HTTP 307"


def test_the_system_proxy_is_not_used(callback, receiver, monkeypatch):
    with Receiver() as proxy:
        monkeypatch.setenv("http_proxy", proxy.origin)
        monkeypatch.setenv("no_proxy", "")
        with delivery.open_client() as client:
            delivery.attempt(client, callback)

    assert (len(proxy.received), len(receiver.received)) == (0, 1)


def test_an_origin_that_is_no_longer_allowed_is_sent_nothing(callback, deliver, receiver, settings):
    settings.CALLBACK_ORIGINS = []

    deliver()

    assert receiver.received == []
    assert "NINEGATE_CALLBACK_ORIGINS" in Callback.objects.get().last_error


def test_a_header_that_cannot_be_sent_shows_as_the_error(callback, deliver, settings):
    settings.CALLBACK_HEADERS = {"tenant-name": "芋道"}

    deliver()

    assert "ascii" in Callback.objects.get().last_error


def test_it_backs_off_and_sends_the_same_bytes_until_they_are_taken(callback, deliver, receiver):
    receiver.replies = [REFUSAL] * 3
    for most_seconds in (1, 2, 4):
        started = timezone.now()
        deliver()
        pause = timedelta(seconds=most_seconds)
        assert started + pause <= Callback.objects.get().next_attempt_at <= timezone.now() + pause
        make_due()

    deliver()
    make_due()
    deliver()

    assert [request.body for request in receiver.received] == [bytes(callback.body)] * 4


def test_it_gives_up_after_a_day(callback, deliver, receiver):
    receiver.replies = [REFUSAL] * 2
    for hours, status in ((23, "pending"), (25, "abandoned")):
        Callback.objects.update(started_at=timezone.now() - timedelta(hours=hours), attempts=1400)
        make_due()
        deliver()
        assert Callback.objects.get().status == status


def test_a_claimed_callback_goes_to_no_other_sender_until_its_lease_ends(callback):
    assert delivery.claim_due() == [callback]
    assert delivery.claim_due() == []

    make_due()

    assert delivery.claim_due() == [callback]


def test_the_loop_delivers_once_a_receiver_that_was_down_is_back(transactional_db, callback, receiver):
    receiver.shutdown()
    receiver.server_close()
    stop = threading.Event()
    loop = threading.Thread(target=delivery.deliver_forever, args=[stop])
    loop.start()
    try:
        assert "ConnectError" in wait_until(lambda: Callback.objects.get().last_error)
        with Receiver(receiver.server_port) as back:
            wait_until(lambda: Callback.objects.get().status == "delivered")
    finally:
        stop.set()
        loop.join()

    assert len(back.received) == 1


def test_an_admin_sees_why_a_callback_failed_and_resends_it(callback, deliver, receiver, client, admin):
    receiver.replies = [(200, '{"code": 500, "msg": "<b>系统异常"}'.encode(), {})]
    Callback.objects.update(started_at=timezone.now() - timedelta(days=2))
    deliver()
    client.force_login(admin)

    page = client.get(reverse("backend:callbacks"), {"status": "abandoned", "trace": "任务-812"}).text
    assert "&lt;b&gt;系统异常" in page
    assert "任务-812" not in client.get(reverse("backend:callbacks"), {"status": "delivered"}).text
    assert client.get(reverse("backend:callback_body", args=[callback.pk])).content == bytes(callback.body)

    client.post(reverse("backend:resend", args=[callback.pk]))
    deliver()

    assert Callback.objects.get().status == "delivered"
    assert AuditEntry.objects.get().by == admin


@pytest.mark.parametrize("path", ["/hook", "/hook/{}"])
def test_a_receiver_that_hangs_keeps_no_other_waiting(transactional_db, backend, receiver, settings, monkeypatch, path):
    monkeypatch.setattr(delivery, "TIMEOUT_SECONDS", 120)
    stop = threading.Event()
    loop = threading.Thread(target=delivery.deliver_forever, args=[stop])
    with socket.create_server(("127.0.0.1", 0), backlog=100) as silent:
        origin = f"http://127.0.0.1:{silent.getsockname()[1]}"
        settings.CALLBACK_ORIGINS = [origin, receiver.origin]
        for number, url in enumerate([*((origin + path).format(n) for n in range(50)), receiver.url]):
            assert backend.post("/generate", order(url, traceId=f"t{number}", idempotency_key=None)).status_code == 202
            backend.delete(f"/jobs/t{number}")
        loop.start()
        try:
            wait_until(lambda: receiver.received, seconds=30)
            hanging = Callback.objects.filter(attempts=1).count() - 1
        finally:
            stop.set()
    loop.join()

    assert hanging == (delivery.SENDERS_PER_URL if path == "/hook" else delivery.SENDERS_PER_ORIGIN)
