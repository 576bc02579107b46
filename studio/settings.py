"""Django's settings, worked out from `studio.config`."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

import dj_database_url
import fontpkg_figtree

from studio import data_dir, paths
from studio.config import read_config

config = read_config()

DATA_DIR = config.ninegate_data_dir
generated_key = data_dir.prepare(DATA_DIR, with_database=not config.database_url)
SECRET_KEY = config.ninegate_secret_key or generated_key

MODEL_BASE_URL = config.openai_base_url
MODEL_API_KEY = config.openai_api_key
MODEL_NAME = config.ninegate_model
IMAGE_MODEL_NAME = config.ninegate_image_model
MODELS_FILE = config.ninegate_models_file
MODEL_WAIT_SECONDS = config.ninegate_model_wait_seconds
MODEL_DEADLINE_SECONDS = config.ninegate_model_deadline_seconds
JOB_MAX_CALLS = config.ninegate_job_max_calls
JOB_MAX_DOLLARS = config.ninegate_job_max_dollars
JOB_MAX_SECONDS = config.ninegate_job_max_seconds
WORKERS = config.ninegate_workers
BROWSER = config.ninegate_browser
ASSET_ORIGINS = config.ninegate_asset_origins
PLANS_PER_MINUTE = config.ninegate_plans_per_minute
SERVICE_KEY = config.ninegate_api_key
YUAN_PER_DOLLAR = config.ninegate_yuan_per_dollar
CALLBACK_SECRET = config.ninegate_callback_secret
CALLBACK_ORIGINS = config.ninegate_callback_origins
CALLBACK_SIGNATURE_HEADER = config.ninegate_callback_signature_header
CALLBACK_HEADERS = config.ninegate_callback_headers
CALLBACK_REASONS = config.ninegate_callback_reasons

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "ninja",
    "studio.accounts",
    "studio.audit",
    "studio.endpoints",
    "studio.games",
    "studio.jobs",
    "studio.web",
    "studio.changes",
    "studio.api",
    "studio.backend",
    "studio.batches",
    "studio.desk",
    "studio.gallery",
    "studio.players",
    "studio.problems",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "studio.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [paths.TEMPLATES],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["django.templatetags.i18n", "django.templatetags.static", "studio.web.templatetags.ui"],
        },
    }
]
DATA_UPLOAD_MAX_MEMORY_SIZE = 8 * 1024 * 1024

# Static files are served from where they are installed, so there is nothing to collect.
STATIC_URL = "/static/"
STATICFILES_DIRS = [paths.STATIC, ("fonts", fontpkg_figtree.ROOT / "files")]
WHITENOISE_USE_FINDERS = True

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("zh-hans", "简体中文")]
LOCALE_PATHS = [paths.PACKAGE / "locale"]
TIME_ZONE = config.ninegate_time_zone.key

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "web:sign_in"
LOGIN_REDIRECT_URL = "web:create"
PASSWORD_RESET_TIMEOUT = 7 * 24 * 3600

PUBLIC_URL = config.ninegate_public_url
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *config.ninegate_allowed_hosts]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
# The studio does not speak TLS itself, so an https address means that a proxy stands in front.
BEHIND_PROXY = PUBLIC_URL.startswith("https:")
if BEHIND_PROXY:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    # Probes and the backend may reach the port directly, over a private network.
    SECURE_REDIRECT_EXEMPT = [r"^(healthz|metrics|generate|classify|jobs/[^/]+)$", r"^worker/"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # These two ask for HSTS on subdomains and in browsers' preload lists, which would bind hosts that are not ours.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATABASES: dict[str, Any]
if config.database_url:
    DATABASES = {"default": dj_database_url.parse(config.database_url)}
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 10)
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": DATA_DIR / data_dir.DATABASE_FILE,
            # IMMEDIATE makes a transaction wait for the write lock; otherwise one that reads and then writes fails.
            "OPTIONS": {
                "timeout": 20,
                "transaction_mode": "IMMEDIATE",
                "init_command": "PRAGMA journal_mode=WAL;PRAGMA synchronous=NORMAL",
            },
        }
    }

STORAGES: dict[str, Any] = {"staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}}
if config.ninegate_storage.startswith("s3://"):
    bucket, _, prefix = config.ninegate_storage.removeprefix("s3://").partition("/")
    STORAGES["default"] = {
        "BACKEND": "studio.games.s3.BucketStorage",
        "OPTIONS": {"bucket_name": bucket, "location": prefix},
    }
else:
    if config.ninegate_storage and os.geteuid() == 0:  # As for `.env`.
        data_dir.close_to_others(Path(config.ninegate_storage))
    STORAGES["default"] = {
        "BACKEND": "django.core.files.storage.FileSystemStorage",
        "OPTIONS": {
            "location": config.ninegate_storage or DATA_DIR / data_dir.STORAGE_FOLDER,
            "file_permissions_mode": 0o660,
            "directory_permissions_mode": 0o770,
        },
    }

PRIVATE_REDIS_SOCKET = None if config.redis_url else data_dir.redis_socket(DATA_DIR, generated_key)
REDIS_URL = config.redis_url or f"unix://{quote(str(PRIVATE_REDIS_SOCKET))}"
JOB_TABLE = "studio.job_table.TABLE"
RQ_QUEUES = {name: {"URL": REDIS_URL} for name in ("people", "background")}
RQ = {"COMMIT_MODE": "auto"}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "filters": {"trace": {"()": "studio.server.logs.AddTrace"}, "keys": {"()": "studio.server.logs.HideKeys"}},
    "formatters": {
        "line": {
            "()": "studio.server.logs.HideSecrets",
            "fmt": "%(asctime)s %(levelname)s %(name)s%(trace)s %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line", "filters": ["trace", "keys"]}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"studio": {"level": "INFO"}, "django": {"level": "WARNING"}},
}
