import asyncio
import logging
import os
import secrets
import subprocess
import tempfile
from pathlib import Path

import pytest

from harness.browser.chromium import LocalChromium, find_browser
from harness.messages import ExplainedError
from studio.commands.doctor import browser_can_read
from studio.config import Config, read_config
from studio.paths import CHECKOUT
from studio.server.logs import HideSecrets
from tests.support.servers import clean_environment, ninegate


@pytest.fixture
def read(monkeypatch, tmp_path):
    """Read the settings afresh, from these variables and `.env` in a folder of the test's own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("studio.config.CHECKOUT", None)

    def read(**variables):
        monkeypatch.setattr(os, "environ", variables)
        return read_config.__wrapped__()

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_the_environment_wins_over_an_env_file_saved_on_windows(read, tmp_path, encoding):
    (tmp_path / ".env").write_bytes("NINEGATE_MODEL=模型\r\nNINEGATE_WORKERS=3\r\nREDIS_URL=\r\n".encode(encoding))

    config = read(NINEGATE_WORKERS="5")

    assert (config.ninegate_model, config.ninegate_workers, config.redis_url) == ("模型", 5, "")


def test_an_env_file_in_another_encoding_is_named(read, tmp_path):
    (tmp_path / ".env").write_bytes("NINEGATE_MODEL=a".encode("utf-16"))

    with pytest.raises(ExplainedError, match=r"\.env is not UTF-8"):
        read()


def test_origins_are_normalised_and_mappings_read(read):
    config = read(
        NINEGATE_ASSET_ORIGINS="HTTPS://CDN.example.com:443/, http://[::1]:8080,",
        NINEGATE_CALLBACK_HEADERS='{"tenant-id": 1}',
    )

    assert config.ninegate_asset_origins == ["https://cdn.example.com", "http://[::1]:8080"]
    assert config.ninegate_callback_headers == {"tenant-id": "1"}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("NINEGATE_WORKERS", "many"),
        ("DATABASE_URL", "mysql://user:hunter2@db/games"),
        ("NINEGATE_SECRET_KEY", "hunter2"),
        ("NINEGATE_PUBLIC_URL", "https://example.com/studio"),
        ("NINEGATE_ASSET_ORIGINS", "cdn.example.com"),
        ("NINEGATE_CALLBACK_ORIGINS", "https://unsigned.example.com"),
        ("NINEGATE_CALLBACK_HEADERS", "token: hunter2"),
        ("NINEGATE_TIME_ZONE", "Nowhere/Land"),
        ("NINEGATE_MODELS_FILE", "absent.yaml"),
        ("NINEGATE_STORAGE", "ftp://example.com"),
    ],
)
def test_a_wrong_setting_is_named_and_no_secret_shown(read, name, value):
    with pytest.raises(ExplainedError, match=name) as error:
        read(**{name: value})
    assert "hunter2" not in str(error.value)


def test_every_setting_is_in_the_docs():
    page = (CHECKOUT / "docs/commands.md").read_text()

    assert [name for name in Config.model_fields if f"`{name.upper()}`" not in page] == []


def test_the_deployment_check_is_clean_behind_an_https_proxy(tmp_path):
    env = clean_environment(tmp_path, NINEGATE_PUBLIC_URL="https://games.example.com")

    result = ninegate("manage", "check", "--deploy", "--fail-level", "WARNING", env=env)

    assert result.returncode == 0, result.stderr
    assert (tmp_path / "secret-key").stat().st_mode & 0o777 == 0o600


def test_a_secret_in_a_traceback_stays_out_of_the_log(settings):
    settings.MODEL_API_KEY = secrets.token_hex()
    error = ValueError(f"bad key {settings.MODEL_API_KEY}")

    line = HideSecrets().format(logging.makeLogRecord({"msg": "failed", "exc_info": (ValueError, error, None)}))

    assert "bad key [secret]" in line


@pytest.mark.parametrize("quote", ["", "'", '"'])
def test_a_secret_in_an_env_file_is_taken_as_written(read, tmp_path, quote):
    secret = "a${c}b$HOME#${d:-e}="
    (tmp_path / ".env").write_text(f"NINEGATE_CALLBACK_SECRET={quote}{secret}{quote}\n")

    assert read(c="gone").ninegate_callback_secret == secret


@pytest.mark.parametrize("line", ['NINEGATE_API_KEY="hunter2', "NINEGATE_API_KEY: hunter2", "hunter2"])
def test_a_line_that_would_be_skipped_is_named(read, tmp_path, line):
    (tmp_path / ".env").write_text(f"# Ours\nNINEGATE_WORKERS=3\n\n{line}\n")

    with pytest.raises(ExplainedError, match="Line 4 of") as error:
        read()
    assert "hunter2" not in str(error.value)


def test_hsts_binds_this_host_alone(tmp_path):
    env = clean_environment(tmp_path, NINEGATE_PUBLIC_URL="https://games.example.com")
    visit = "Client().get('/static/none', secure=True, HTTP_HOST='games.example.com')['Strict-Transport-Security']"

    result = ninegate("manage", "shell", "-v0", "-c", f"from django.test import Client; print({visit})", env=env)

    assert result.stdout.strip() == "max-age=31536000"


@pytest.mark.skipif(os.geteuid() != 0, reason="Only root changes user.")
@pytest.mark.parametrize("data", ["data", "."])
def test_a_browser_with_no_sandbox_reads_neither_the_data_nor_the_env_file(data):
    """Everything begins open to all, as an editor and `mkdir` leave it."""
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        folder = Path(name)
        (folder / data / "storage").mkdir(parents=True)
        for file in (".env", "public.txt", f"{data}/ninegate.sqlite3", f"{data}/storage/shot.png"):
            (folder / file).touch()
        subprocess.run(["chmod", "-R", "a+rX", folder], check=True)
        env = clean_environment(folder / data, PYTHON_DOTENV_DISABLED="")
        ninegate("manage", "check", env=env, cwd=folder)
        private = [".env", *(f"{data}/{entry}" for entry in ("ninegate.sqlite3", "secret-key", "storage/shot.png"))]

        async def readable():
            browser = await LocalChromium(find_browser(), sandboxed=False)._connect()
            try:
                page = await browser.connection.call(
                    "Target.attachToTarget", targetId=await browser.new_page(), flatten=True
                )
                visits = {}
                for file in ("public.txt", *private):
                    url = {"url": (folder / file).as_uri()}
                    visits[file] = await (await browser.connection.send("Page.navigate", url, page["sessionId"]))
                return [file for file, visit in visits.items() if "errorText" not in visit]
            finally:
                await browser.close()

        assert asyncio.run(readable()) == ["public.txt"]
        assert [file for file in ("public.txt", *private) if browser_can_read(folder / file)] == ["public.txt"]
