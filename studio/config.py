"""The settings that an operator gives, from the environment or `.env`. Knows nothing of Django."""

import io
import os
from functools import cache
from pathlib import Path
from typing import Annotated, Self
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from dotenv import load_dotenv
from dotenv.parser import parse_stream
from platformdirs import user_data_path
from pydantic import AfterValidator, BeforeValidator, Field, FilePath, Json, ValidationError, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from harness.messages import ExplainedError, say
from harness.origins import origin_of
from studio.data_dir import close_to_others
from studio.paths import CHECKOUT


def bare_origin(url: str) -> str:
    if (origin := origin_of(url)) is None:
        raise ValueError("it must start with http:// or https:// and a host name")
    if urlsplit(url).path.strip("/"):
        raise ValueError(f"it must be an origin with no path, such as {origin}")
    return origin


def split_commas(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]


Origin = Annotated[str, AfterValidator(bare_origin)]
Origins = Annotated[list[Origin], NoDecode, BeforeValidator(split_commas)]
Names = Annotated[list[str], NoDecode, BeforeValidator(split_commas)]
Mapping = Annotated[Json[dict[str, str]], NoDecode]
Folder = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]
HEADER_NAME = r"^[\w-]+$"


class Config(BaseSettings):
    """Each field is the variable of the same name in upper case. docs/commands.md describes them."""

    model_config = SettingsConfigDict(
        env_ignore_empty=True, validate_default=False, str_strip_whitespace=True, coerce_numbers_to_str=True
    )

    openai_base_url: str = Field("", pattern=r"^https?://")
    openai_api_key: str = Field("", repr=False)
    ninegate_model: str = ""
    ninegate_image_model: str = ""
    ninegate_models_file: FilePath | None = None
    ninegate_model_wait_seconds: float = Field(300, gt=0)
    ninegate_model_deadline_seconds: float = Field(1200, gt=0)
    ninegate_job_max_calls: int = Field(24, ge=1)
    ninegate_job_max_dollars: float = Field(2, gt=0)
    ninegate_job_max_seconds: float = Field(3600, gt=0)

    ninegate_data_dir: Folder = Field(default_factory=lambda: user_data_path("ninegate"))
    ninegate_storage: str = Field("", pattern=r"^(/|s3://[^/])")
    database_url: str = Field("", pattern=r"^postgres(ql)?://", repr=False)
    redis_url: str = Field("", pattern=r"^(rediss?|unix)://", repr=False)
    ninegate_secret_key: str = Field("", min_length=50, repr=False)

    ninegate_public_url: Origin = ""
    ninegate_allowed_hosts: Names = []
    ninegate_time_zone: ZoneInfo = ZoneInfo("UTC")
    ninegate_workers: int = Field(16, ge=0, le=256)
    ninegate_browser: str | None = None
    ninegate_asset_origins: Origins = []
    ninegate_plans_per_minute: int = Field(10, ge=1)

    ninegate_api_key: str = Field("", repr=False)
    ninegate_yuan_per_dollar: float = Field(7.3, gt=0)
    ninegate_callback_secret: str = Field("", repr=False)
    ninegate_callback_origins: Origins = []
    ninegate_callback_signature_header: str = Field("X-Signature", pattern=HEADER_NAME)
    ninegate_callback_headers: Mapping = {}
    ninegate_callback_reasons: Mapping = {}

    @model_validator(mode="after")
    def callbacks_are_signed(self) -> Self:
        if self.ninegate_callback_origins and not self.ninegate_callback_secret:
            raise ValueError("NINEGATE_CALLBACK_ORIGINS needs NINEGATE_CALLBACK_SECRET, which signs the callbacks")
        return self


def env_files() -> list[Path]:
    paths = dict.fromkeys(folder / ".env" for folder in (Path.cwd(), CHECKOUT) if folder)
    return [path for path in paths if os.path.isfile(path)]  # noqa: PTH113 - Path's raises in a closed folder.


def load_env_file(path: Path) -> None:
    """Put its values into the environment, where boto3 and the models file also look for their variables."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ExplainedError(say("{name} is not UTF-8 text. Save it as UTF-8.", name=str(path))) from None
    except OSError as error:
        raise ExplainedError(
            say("{name} cannot be read ({cause}).", name=str(path), cause=str(error.strerror))
        ) from None
    for line in parse_stream(io.StringIO(text)):
        if line.error or (line.key and line.value is None):
            blank_lines = line.original.string.removesuffix(line.original.string.lstrip()).count("\n")
            message = say(
                "Line {line} of {name} is not NAME=value. Check its quotes.",
                line=line.original.line + blank_lines,
                name=str(path),
            )
            raise ExplainedError(message)
    # Values are taken as written: a generated secret may well hold `${`.
    load_dotenv(stream=io.StringIO(text), interpolate=False)
    if os.geteuid() == 0:  # The browser then runs as nobody, and perhaps without its sandbox.
        close_to_others(path)


@cache
def read_config() -> Config:
    """The environment wins over `.env` in the working folder, and that over `.env` in the checkout."""
    if not os.environ.get("PYTHON_DOTENV_DISABLED"):
        for path in env_files():
            load_env_file(path)
    try:
        return Config()
    except ValidationError as error:
        # Pydantic's own text would quote the value, which may be a secret.
        problems = [
            ": ".join([*(str(name).upper() for name in item["loc"][:1]), item["msg"].removeprefix("Value error, ")])
            for item in error.errors()
        ]
        raise ExplainedError(say("A setting is wrong. {problems}.", problems="; ".join(problems))) from None
