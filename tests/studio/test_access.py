"""Every URL and socket, as a stranger and as another creator. A new route fails until it is listed here."""

import asyncio
import json
import re

import pytest
from channels.routing import URLRouter
from channels.testing import WebsocketCommunicator
from django.conf import settings
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver, reverse
from django.utils.http import urlsafe_base64_encode

from generation.llm import Call
from harness.messages import say
from modify.change import Edit
from studio import asgi
from studio.accounts.services import service_account
from studio.api.keys import issue_key
from studio.audit.models import Alert
from studio.backend.models import Callback, Dispatch
from studio.batches.ideas import Idea
from studio.batches.services import Source, start_batch
from studio.changes.planning import propose_edits
from studio.gallery.models import Link
from studio.gallery.publishing import approve, request_publishing
from studio.jobs.calls import record_call
from studio.jobs.models import Job, ModelCall, Step
from studio.players.models import Scoreboard
from studio.problems.recording import report_problem
from tests.support.players import Child, class_link
from tests.support.problems import recorded

# In everything that only the owner and admins may read.
SECRET = "xyzzy"

# Who is let in, by route name. Nobody else may read or change anything through the route.
ROUTES = {
    "anyone": """
        healthz api_home v1:api-root v1:openapi-json v1:openapi-view web:sign_in web:sign_out web:language
        web:set_password
        gallery:index gallery:game gallery:play gallery:thumbnail gallery:start_round gallery:finish_round
        gallery:preview gallery:join gallery:leave gallery:report gallery:top_ten
        link:game link:play link:preview link:join link:leave link:report link:top_ten
        problems:met_in_gallery problems:met_in_link
    """,
    "creators": """
        web:create web:usage web:import web:games web:remix api:keys
        v1:create_game v1:list_jobs v1:list_games v1:get_usage
    """,
    "owner": """
        web:game web:rename web:delete web:play web:replay web:replay_viewer web:evidence web:edit web:download_html
        web:download_zip web:job web:cancel web:retry web:edit_again web:step_play web:step_replay
        web:step_replay_viewer web:step_evidence gallery:publish gallery:withdraw api:revoke
        changes:conversation changes:plan changes:picture changes:tune changes:preview changes:go_back changes:confirm
        changes:open_picture changes:redraw changes:rules changes:keep v1:keep_build
        changes:cancel changes:insist changes:sound changes:history changes:compare
        changes:paste changes:asset changes:planned_asset
        gallery:share gallery:revoke gallery:players gallery:results gallery:nicknames gallery:remove_players
        problems:index problems:report problems:watch problems:viewer problems:fix problems:remove
        changes:rules changes:keep v1:keep_build v1:retry_job
        v1:get_job v1:cancel_job v1:list_steps v1:get_step_evidence v1:get_game v1:list_versions v1:get_version
        v1:get_source v1:get_bundle v1:get_verdict v1:get_evidence v1:list_lineage v1:publish v1:get_publication
        v1:unpublish v1:plan_change v1:modify
    """,
    "admin": """
        desk:index desk:queue desk:version desk:decide desk:unfreeze desk:jobs desk:job desk:rerun desk:cancel
        desk:calls desk:call desk:dashboard desk:people desk:person desk:new_link desk:settings desk:levels desk:audit
        desk:models desk:connect_endpoint desk:add_model desk:remove_endpoint desk:edit_model desk:remove_model
        desk:model_roles desk:test_model desk:try_model
        desk:dismiss backend:callbacks backend:callback_body backend:resend metrics
        batches:index batches:batch batches:ledger batches:report batches:resume batches:stop
    """,
    "service": """
        backend:generate backend:classify backend:job backend:keyed_generate backend:keyed_classify backend:keyed_job
    """,
    "nobody": "api_unknown",
}
AUDIENCE = {name: audience for audience, names in ROUTES.items() for name in names.split()}
SOCKETS = {"ws/jobs/<int:job_id>/", "api/v1/jobs/<int:job_id>/events"}
PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>")
WRITE = re.compile(r'(INSERT|UPDATE|DELETE)\b(?! "api_apikey" SET "last_used_at")')


def http_routes(patterns=None, prefix="", namespace=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(pattern.pattern).removeprefix("^")
        if isinstance(pattern, URLResolver):
            inner = f"{namespace}{pattern.namespace}:" if pattern.namespace else namespace
            yield from http_routes(pattern.url_patterns, route, inner)
        else:
            yield namespace + (pattern.name or route), route


def socket_routes():
    routers = [router for router in vars(asgi).values() if isinstance(router, URLRouter)]
    return {str(route.pattern) for router in routers for route in router.routes} - {""}


class Visitor:
    """Brings every credential that it has, a session and a key, to every route."""

    def __init__(self, user=None):
        self.key, self.headers = "no-key", {}
        if user:
            client = Client()
            client.force_login(user)
            self.key = issue_key(owner=user, label=SECRET if user.username == "creator" else "mine")[1]
            session = client.cookies[settings.SESSION_COOKIE_NAME]
            self.headers = {"Authorization": f"Bearer {self.key}", "Cookie": f"{session.key}={session.value}"}

    def path(self, route, world):
        return "/" + PARAMETER.sub(lambda found: str((world | {"key": self.key})[found[1]]), route)

    def ask(self, method, path, body=None):
        """The response, and whether the database was written to. What was written is undone."""
        with transaction.atomic(), CaptureQueriesContext(connection) as queries:
            response = Client().generic(method, path, json.dumps(body), "application/json", headers=self.headers)
            transaction.set_rollback(True)
        return response, any(WRITE.match(query["sql"]) for query in queries)

    def connects(self, path):
        async def connect():
            headers = self.headers | {"Host": "localhost", "Origin": "http://localhost"}
            encoded = [(name.lower().encode(), value.encode()) for name, value in headers.items()]
            socket = WebsocketCommunicator(asgi.application, path, encoded)
            accepted, _ = await socket.connect(60)
            await socket.disconnect(timeout=60)
            return accepted

        return asyncio.run(connect())


def is_refusal(response):
    to_sign_in = response.get("Location", "").startswith(reverse("web:sign_in") + "?next=")
    return to_sign_in or response.status_code in (401, 403, 404, 405)


def shows_secret(response):
    return SECRET.encode() in response.content or SECRET in str(response.headers)


@pytest.fixture
def world(transactional_db, creator, admin, make_version, played):
    """By URL parameter: a published game, its private draft, and one of everything else that a URL can name."""
    files, judgement = played
    published = make_version(creator, words=SECRET, design=SECRET)
    approve(submission=request_publishing(version=published, by=creator), by=admin)
    # One word then finds the gallery's page and the unlisted one.
    class_link(published, admin)
    Link.objects.update(slug=published.listing.slug)
    Scoreboard.objects.create(game=published.game, place="gallery", asks_nickname=True)
    for path in (published.listing.get_absolute_url(), Link.objects.get().get_absolute_url()):
        Child(path, SECRET).report(1)
    draft = make_version(creator, base=published, words=SECRET)
    request_publishing(version=draft, by=creator)
    job = Job.objects.create(
        owner=creator, kind="check", status="failed", words=SECRET, input={"files": files}, base_version=draft
    )
    step = Step(job=job, number=1, duration_ms=1, title_json={"template": SECRET}, state={})
    step.verdict_json = judgement.verdict.model_dump(mode="json")
    step.upload_evidence(judgement.evidence | {"bundle.js": judgement.bundle.encode()})
    step.save()
    call = Call(
        role="code", model="m", prompt_id="code", prompt_version=1, key="", request=[], reply=SECRET, status="ok"
    )
    record_call(call, owner=creator, job=job)
    dispatch = Dispatch.objects.create(service=service_account("backend"), job=job, trace_id="t", their_ids={})
    return {
        "game_id": draft.game_id,
        "version_id": draft.pk,
        "published_id": published.pk,
        "slug": published.listing.slug,
        "turn_id": propose_edits(creator=creator, base=draft, edits=[Edit(kind="asset", id="hero", value="🐙")]).pk,
        "problem_id": report_problem(version=published, words=SECRET, error="", play=recorded(), no_play="").pk,
        "job_id": job.pk,
        "number": 1,
        "endpoint_id": 1,
        "model_id": 1,
        "name": "mid-play.png",
        "call_id": ModelCall.objects.get().pk,
        "key_id": issue_key(owner=creator, label=SECRET)[0].pk,
        "trace_id": "t",
        "callback_id": Callback.objects.create(dispatch=dispatch, text=SECRET).pk,
        "batch_id": start_batch(by=admin, source=Source(SECRET, [Idea(SECRET)]), settings={}).pk,
        "alert_id": Alert.objects.create(message=say("{text}", text=SECRET).model_dump()).pk,
        "user_id": creator.pk,
        "uidb64": urlsafe_base64_encode(str(creator.pk).encode()),
        "token": "a-guess",
    }


def test_no_route_lets_in_a_stranger_or_another_creator(world, creator, other_creator, admin, make_version):
    routes = list(http_routes())
    assert {name for name, _ in routes} == set(AUDIENCE)
    assert socket_routes() == SOCKETS

    stranger, other, owner = Visitor(), Visitor(other_creator), Visitor(creator)
    insiders = {"anyone": stranger, "creators": other, "owner": owner, "admin": Visitor(admin)}
    insiders["service"] = Visitor(service_account("backend"))
    bodies = {
        "v1:plan_change": {"baseVersionId": world["version_id"], "words": "faster"},
        "v1:modify": {"planId": world["turn_id"], "confirmed": True},
    }
    # A report is let in by a player's key, which this test's requests do not carry.
    keyed = {"gallery:report", "link:report"}
    faults = []
    for name, route in routes:
        route += "?key=hero" if name.endswith("asset") else ""
        audience, methods = AUDIENCE[name], ("GET", "POST", "DELETE")
        # Otherwise a wrong id in this test would pass for a refusal.
        if name not in keyed and (insider := insiders.get(audience)):
            answers = (insider.ask(method, insider.path(route, world), bodies.get(name))[0] for method in methods)
            if all(map(is_refusal, answers)):
                faults.append(f"{name} does not let in: {audience}")
        for who, visitor in (("a stranger", stranger), ("another creator", other)):
            is_let_in = audience == "anyone" or (audience == "creators" and visitor is other)
            for method in methods:
                response, wrote = visitor.ask(method, visitor.path(route, world), bodies.get(name))
                if shows_secret(response) or not (is_let_in or (is_refusal(response) and not wrote)):
                    faults.append(f"{method} {name} gives {who} {response.status_code}")
    assert not faults, "\n".join(faults)

    guessed_link = reverse("web:set_password", args=[world["uidb64"], world["token"]])
    assert stranger.ask("GET", guessed_link)[0].context["validlink"] is False

    for route in SOCKETS:
        path = owner.path(route, world)
        assert [visitor.connects(path) for visitor in (owner, other, stranger)] == [True, False, False], route

    # Nor do the ids work beside one's own, and only what is published can be remixed.
    own, unpublished = make_version(other_creator), make_version(creator)
    for method, path in [
        ("GET", reverse("web:game", args=[own.game_id], query={"version": world["version_id"]})),
        ("GET", reverse("changes:compare", args=[own.game_id], query={"a": world["version_id"], "b": own.pk})),
        ("GET", reverse("changes:compare", args=[own.game_id], query={"a": own.pk, "b": world["version_id"]})),
        ("GET", reverse("changes:preview", args=[own.pk], query={"turn": world["turn_id"]})),
        ("GET", reverse("web:edit", args=[world["published_id"]])),
        ("POST", reverse("web:remix", args=[unpublished.game_id])),
    ]:
        assert other.ask(method, path)[0].status_code == 404, path


@pytest.mark.long
@pytest.mark.parametrize("number", ["9" * 5000, "9" * 19, "²", "-1"])
def test_no_number_in_a_request_breaks_a_page(number, world, creator):
    creator.is_staff = True
    creator.save()
    visitor = Visitor(creator)
    names = (
        "version from a b turn page compare step days q level form-0-id form-0-daily_quota retention_days limit offset"
    )
    fields = dict.fromkeys(names.split(), number) | {"form-TOTAL_FORMS": 1, "form-INITIAL_FORMS": 1}
    in_paths = {name: number for name, value in world.items() if isinstance(value, int)}
    client, broken = Client(raise_request_exception=False, headers=visitor.headers), set()
    for name, route in http_routes():
        for path in {visitor.path(route, world), visitor.path(route, world | in_paths)}:
            for send in (client.get, client.post):
                with transaction.atomic():
                    if send(path, fields).status_code == 500:
                        broken.add((name, send.__name__, path[:40]))
                    transaction.set_rollback(True)
    assert broken == set()
