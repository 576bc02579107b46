import base64
import io
import json
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.files.storage import default_storage
from django.db import connection
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from generation.state import Request
from modify.change import Edit
from studio.changes.services import apply_edits_now
from studio.games import cleanup
from studio.games.blobs import Blob, store_file, store_value
from studio.games.models import Build, Version
from studio.jobs.services import start_check, start_create
from tests.support.photos import photo, photo_game
from tests.support.replies import starter_route
from tests.support.storage import age_the_stamps, clean_up, stored_bytes, stored_files

PICTURES = st.builds(
    lambda size: f"data:image/png;base64,{base64.b64encode(random.Random(size).randbytes(size)).decode()}",
    st.integers(370, 500),
)
TEXTS = st.lists(st.text() | PICTURES | st.sampled_from(["\0\ud800", '\\"' * 200, "\\", ";base64,"])).map("".join)
VALUES = st.recursive(TEXTS | st.integers() | st.none(), lambda inner: st.lists(inner) | st.dictionaries(TEXTS, inner))


def saved_build(files, evidence):
    build = Build(files=files, bundle="", verdict_json={})
    build.upload_evidence(evidence)
    build.save()
    return Build.objects.get(pk=build.pk)


def test_changing_one_number_in_a_game_with_ten_photos_adds_under_300_kb(creator, run_jobs, client):
    files, empty = photo_game(), stored_bytes()
    assert len(files["assets.js"]) > 1_150_000
    job = start_check(owner=creator, files=files, words="Album")
    run_jobs()
    job.refresh_from_db()
    assert job.version, job.message
    imported = stored_bytes()

    job = apply_edits_now(creator=creator, base=job.version, edits=[Edit(id="GEM_SIZE", value=90)])
    run_jobs()

    job.refresh_from_db()
    assert job.version, job.message
    print(f"the game: {imported - empty} bytes; the change: {stored_bytes() - imported} bytes")
    assert stored_bytes() - imported < 300_000
    assert imported - empty < len(files["assets.js"]) + 300_000
    assert job.version.files["assets.js"] == files["assets.js"]
    client.force_login(creator)
    shot = reverse("web:evidence", args=[job.version_id, "mid-play.png"])
    for accept, kind in (("image/webp,image/*", "JPEG"), ("*/*", "PNG")):
        response = client.get(shot, headers={"Accept": accept})
        picture = Image.open(io.BytesIO(response.content))
        assert (response["Content-Type"], picture.format, picture.size) == (f"image/{kind.lower()}", kind, (540, 960))


def test_a_starter_game_takes_under_550_kb(creator, run_jobs, use_model):
    use_model(starter_route())
    empty = stored_bytes()
    start_create(owner=creator, request=Request(idea="pop balloons", route="starter"))
    run_jobs()
    print(f"the game: {stored_bytes() - empty} bytes")
    assert Version.objects.count() == 1 and stored_bytes() - empty < 550_000


def test_any_value_comes_back_exactly_and_is_stored_once(db):
    @given(VALUES)
    def check(value):
        blob_id, count = store_value(value), Blob.objects.count()
        assert json.dumps(Blob.objects.get(pk=blob_id).read_value()) == json.dumps(value)
        assert (store_value(value), Blob.objects.count()) == (blob_id, count)

    check()


def test_a_proof_shares_its_pictures_and_the_rest_can_still_be_looked_up(creator, make_version):
    picture = photo(1)
    saved_build({"assets.js": f"gem: '{picture}',"}, {})
    version, details = make_version(creator), {"title": "Album", "proof": {"new": picture}}
    before = stored_bytes()

    Version.objects.update(details=details)
    clean_up()

    assert stored_bytes() - before < len(picture) / 10
    assert Version.objects.get(pk=version.pk, details__title="Album").details == details


def test_only_what_no_other_row_uses_is_removed(db):
    shared, own = photo(1), photo(2)
    kept = saved_build({"a.js": f"'{shared}'"}, {"replay.json": b"same"})
    before, files = set(Blob.objects.values_list("pk", flat=True)), stored_files()
    gone = saved_build({"b.js": f"['{own}', '{shared}']"}, {"replay.json": b"same", "verdict.json": b"its own"})
    [own_file] = stored_files() - files

    Build.objects.filter(pk=gone.pk).update(files={}, evidence=[])
    cleanup.stamp_unused()
    cleanup.remove_stamped()
    assert gone.read_evidence("verdict.json"), "a request that has just read the row can still finish"
    clean_up()

    assert set(Blob.objects.values_list("pk", flat=True)) == before and not default_storage.exists(own_file)
    assert (kept.files, kept.all_evidence()) == ({"a.js": f"'{shared}'"}, {"replay.json": b"same"})
    with pytest.raises(FileNotFoundError, match="erased"):
        gone.save()


@pytest.mark.parametrize("moment", ["after the search", "before the file goes"])
def test_content_that_a_job_stores_while_it_is_being_removed_is_kept(db, monkeypatch, moment):
    files, evidence, builds = {"a.js": "x" * 500}, {"replay.json": b"again"}, []
    saved_build(files, evidence).delete()
    cleanup.stamp_unused()
    age_the_stamps()
    owner, name = (cleanup, "unused_ids") if moment == "after the search" else (default_storage, "delete")
    usual = getattr(owner, name)

    def with_a_writer(*arguments):
        found = usual() if owner is cleanup else None
        builds.append(saved_build(files, evidence))
        return found or usual(*arguments)

    monkeypatch.setattr(owner, name, with_a_writer)
    cleanup.remove_stamped()

    assert [(build.files, build.all_evidence()) for build in builds] == [(files, evidence)]


def test_writers_of_one_file_share_one_copy_and_a_broken_upload_leaves_none(transactional_db, monkeypatch):
    saved, save = [], default_storage.save

    def store(content):
        try:
            return store_file("replay.json", content)
        finally:
            connection.close()

    def save_and_die(name, content):
        saved.append(save(name, content))
        raise ConnectionError

    with ThreadPoolExecutor(6) as pool:
        assert len(set(pool.map(store, [b"one"] * 6))) == len(stored_files()) == 1
    monkeypatch.setattr(default_storage, "save", save_and_die)
    with pytest.raises(ConnectionError):
        store(b"two")
    clean_up()

    assert not Blob.objects.exists() and not default_storage.exists(saved[0])
