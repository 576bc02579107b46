import io
from zipfile import ZipFile

from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given
from hypothesis import strategies as st

from harness.project.files import REQUIRED_FILES, read_project
from studio.games.models import Game
from studio.jobs.models import Job
from studio.web.forms import FilesForm, with_plain_newlines


def as_a_browser_sends(text):
    return with_plain_newlines(text).replace("\n", "\r\n")


def save_edit(client, url, name, change):
    fields = client.get(url).context["form"]
    texts = {field.name: change(field.value()) if field.label == name else field.value() for field in fields}
    return client.post(url, {key: as_a_browser_sends(text) for key, text in texts.items()})


def test_a_downloaded_zip_is_a_project_that_imports_as_the_same_game(
    signed_in, creator, make_version, run_jobs, tmp_path
):
    version = make_version(creator, title='小猫 "接鱼"/..')
    download = signed_in.get(f"/versions/{version.pk}/game.zip")
    assert download["Content-Disposition"].endswith("%E5%B0%8F%E7%8C%AB-%E6%8E%A5%E9%B1%BC-v1.zip")
    ZipFile(io.BytesIO(download.content)).extractall(tmp_path)
    assert read_project(tmp_path) == version.files
    assert version.bundle in (tmp_path / "index.html").read_text(encoding="utf-8")

    signed_in.post("/import/", {"archive": SimpleUploadedFile("Again.zip", download.content)})
    run_jobs()
    imported = Game.objects.get(title="Again").head
    assert (imported.origin, imported.source_hash) == ("import", version.source_hash)


def test_a_bad_upload_is_refused_with_its_cause_and_starts_nothing(signed_in):
    for content, cause in [(b"7z", "This is not a ZIP file"), (bytes(9_000_000), "limit of 8 MB")]:
        assert cause in signed_in.post("/import/", {"archive": SimpleUploadedFile("game.zip", content)}).text
    assert not Job.objects.exists()


def test_an_edit_that_fails_is_handed_back_and_a_mended_one_becomes_a_version(
    signed_in, creator, make_version, run_jobs
):
    base = make_version(creator)
    url = f"/versions/{base.pk}/edit/"
    assert "Nothing was changed" in save_edit(signed_in, url, "core.js", str).text

    job_url = save_edit(signed_in, url, "render.js", lambda text: text + "// mine\nMath.random();\n").url
    run_jobs()
    assert "Math.random" in signed_in.get(job_url).text
    assert Game.objects.get().head == base

    save_edit(signed_in, f"{job_url}edit/", "render.js", lambda text: text.replace("Math.random();\n", ""))
    run_jobs()
    head = Game.objects.get().head
    assert (head.origin, head.base_version) == ("edit", base)
    assert head.files == base.files | {"render.js": base.files["render.js"] + "// mine\n"}


def test_a_file_is_added_by_its_text_and_removed_by_emptying_it():
    form = FilesForm(
        {"file:old.js": " \r\n", "file:new.js": "1", "file:blank.js": "", "file:core.js": ""}, {"old.js": "0"}
    )
    assert form.is_valid()
    assert {name: text for name, text in form.edited_project().items() if name not in REQUIRED_FILES} == {"new.js": "1"}
    assert form.edited_project()["core.js"] == ""


@given(st.text("\ufeffa 猫\r\n"), st.sampled_from(["\n", "\r\n"]))
def test_an_edit_keeps_other_files_bytes_and_its_own_line_ends(untouched, line_end):
    sent = {"file:a.js": as_a_browser_sends(untouched), "file:b.js": "new\r\ntext\r\n"}
    form = FilesForm(sent, {"a.js": untouched, "b.js": f"old{line_end}"})
    assert form.is_valid()
    assert form.edited_project().items() >= {"a.js": untouched, "b.js": f"new{line_end}text{line_end}"}.items()
