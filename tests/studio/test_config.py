import logging
import os
import secrets

import pytest

from harness.messages import ExplainedError
from studio.config import Config, read_config
from studio.logs import HideSecrets
from studio.paths import CHECKOUT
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
