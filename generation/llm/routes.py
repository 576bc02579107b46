"""Which model answers for which role, from the settings and the models file."""

import logging
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

import yaml
from pydantic import BaseModel, ConfigDict, JsonValue, PositiveInt, ValidationError, field_validator
from rapidfuzz import process, utils

from generation.llm.calls import AnyRole, Role
from generation.llm.errors import ModelSetupError
from generation.llm.prices import Price
from generation.llm.replies import list_errors
from harness.messages import say

log = logging.getLogger(__name__)

Stage = dict[AnyRole | Literal["default"], str]
ALIKE_PERCENT = 75


class ModelEntry(BaseModel):
    model_config = ConfigDict(extra="forbid")

    base_url: str = ""
    api_key_env: str = ""
    max_tokens: PositiveInt | None = None
    price: Price | None = None
    group: str = "default"
    extra_body: dict[str, JsonValue] = {}

    @field_validator("extra_body")
    @classmethod
    def _leaves_the_request_alone(cls, fields: dict[str, JsonValue]) -> dict[str, JsonValue]:
        if own := sorted(fields.keys() & {"model", "messages", "stream", "stream_options"}):
            raise ValueError(f"{', '.join(own)} cannot be set here")
        return fields


class ModelsFile(BaseModel):
    model_config = ConfigDict(extra="forbid")

    default: str = ""
    second_reviewer: str = ""
    stages: dict[str, Stage] = {}
    models: dict[str, ModelEntry] = {}


@dataclass(frozen=True)
class Model:
    """A model and where to reach it."""

    name: str
    base_url: str
    api_key: str = field(repr=False)
    max_tokens: int | None = None
    price: Price | None = None
    group: str = "default"
    extra_body: dict[str, JsonValue] = field(default_factory=dict)

    def hide_key(self, text: str) -> str:
        """Gateways quote the key in their errors, whole or with its middle starred out."""
        if len(self.api_key) < 12:  # A stand-in such as "ollama" is no secret, and is a word in honest text.
            return text
        starred = re.escape(self.api_key[:3]) + r"[\w-]*\*{3,}[\w-]*"
        return re.sub(f"{re.escape(self.api_key)}|{starred}", "[key]", text)


class Routes:
    """A job's `choice` is a stage, a model for every role, or empty for the default."""

    def __init__(
        self,
        file: ModelsFile,
        *,
        base_url: str,
        api_key: str,
        model: str,
        environ: Mapping[str, str],
        image_model: str = "",
    ):
        self._file = file
        self._base_url, self._api_key, self._environ = base_url, api_key, environ
        self.default = file.default or next(iter(file.stages), model)
        self._fallback = file.stages.get(self.default, {}).get("default", model)
        if not self.default:
            raise ModelSetupError(say("No model is named. Set NINEGATE_MODEL, or list a stage in the models file."))
        if file.default and file.default not in file.stages:
            raise ModelSetupError(say("The models file has no stage {name}, its default.", name=file.default))
        if not self._fallback:
            raise ModelSetupError(say("The stage {name} needs a `default` model.", name=self.default))
        self._image_fallback = file.stages.get(self.default, {}).get("image", image_model)
        drawing = [image_model, *(stage.get("image", "") for stage in file.stages.values())]
        staged = [name for stage in file.stages.values() for role, name in stage.items() if role != "image"]
        spare = [name for name in file.models if name not in drawing]
        names = [self._fallback, *staged, *spare, file.second_reviewer, model]
        _check_spelling(file, in_use=[self._fallback, *staged, *drawing, file.second_reviewer, model])
        self.image_models = {name: self._model(name) for name in drawing if name}
        self.models = {name: self._model(name) for name in names if name}
        self.choices = list(dict.fromkeys([*file.stages, *self.models]))

    def check(self, choice: str) -> None:
        """With stages, the file is the list of what may be chosen. Without, any model of the gateway may."""
        if choice and self._file.stages and choice not in self.choices:
            known = ", ".join(self.choices)
            raise ModelSetupError(
                say("There is no stage or model {name}. Choose from: {known}.", name=choice, known=known)
            )

    def model_for(self, role: Role, choice: str = "") -> Model:
        self.check(choice)
        name = choice or self.default
        if (stage := self._file.stages.get(name)) is not None:
            name = stage.get(role) or stage.get("default") or self._fallback
        return self.models.get(name) or self._model(name)

    def image_model(self, choice: str = "") -> Model | None:
        """Only a model that was named for the role. A stage switches drawing off with an empty name."""
        return self.image_models.get(self._file.stages.get(choice, {}).get("image", self._image_fallback))

    def second_reviewer(self, choice: str = "") -> str | None:
        """A model other than the reviewer, to check its work: the one the file names, else the stage's designer."""
        first = self.model_for("review", choice).name
        candidates = (self._file.second_reviewer, self.model_for("design", choice).name)
        return next((name for name in candidates if name and name != first), None)

    def _model(self, name: str) -> Model:
        entry = self._file.models.get(name, ModelEntry())
        base_url = checked_url(name, entry.base_url or self._base_url)
        if entry.api_key_env:
            api_key = self._environ.get(entry.api_key_env, "")
            if not api_key:
                # The value is not quoted: it may be a key pasted where its variable's name belongs.
                raise ModelSetupError(say("The variable that api_key_env names for {model} is not set.", model=name))
        else:
            # One gateway's key is never sent to another.
            api_key = self._api_key if base_url == self._base_url.strip().rstrip("/") else ""
        if not re.fullmatch(r"[!-~]*", api_key.strip()):
            raise ModelSetupError(say("The API key for {model} has a space or a non-ASCII character.", model=name))
        return Model(name, base_url, api_key.strip(), entry.max_tokens, entry.price, entry.group, entry.extra_body)


def _check_spelling(file: ModelsFile, in_use: Sequence[str]) -> None:
    """An entry that nothing names is a spare for jobs to choose, unless it looks meant for a model that has none."""
    unlisted = [name for name in in_use if name and name not in file.models]
    for spare in (name for name in file.models if unlisted and name not in in_use):
        if alike := process.extractOne(spare, unlisted, processor=utils.default_process, score_cutoff=ALIKE_PERCENT):
            message = say(
                "The models file describes {spare}, which no stage uses, and not {name}, which is in use. "
                "Correct the spelling, or if they are two models, add `{name}: {{}}` under `models`.",
                spare=spare,
                name=alike[0],
            )
            raise ModelSetupError(message)
        if file.models[spare].price:
            log.warning("The price of %s counts only for jobs that choose it, and not for %s.", spare, unlisted[0])


class _UniqueKeyLoader(yaml.SafeLoader):
    """PyYAML would let the later of two equal keys win."""

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node, seen = super().compose_mapping_node(anchor), set()
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            if key.value in seen:
                raise yaml.MarkedYAMLError(problem=f"{key.value} is given twice", problem_mark=key.start_mark)
            seen.add(key.value)
        return node


def read_models_file(path: Path) -> ModelsFile:
    try:
        return ModelsFile.model_validate(yaml.load(path.read_bytes(), _UniqueKeyLoader) or {})
    except OSError as error:
        problem = str(error.strerror)
    except yaml.MarkedYAMLError as error:
        problem = f"{error.problem} (line {error.problem_mark.line + 1})" if error.problem_mark else str(error.problem)
    except yaml.YAMLError:
        raise ModelSetupError(
            say("The models file {path} is not UTF-8 text. Save it as UTF-8.", path=str(path))
        ) from None
    except ValidationError as error:
        problem = list_errors(error)
    raise ModelSetupError(say("The models file {path} cannot be used: {problem}", path=str(path), problem=problem))


def checked_url(model: str, base_url: str) -> str:
    base_url = base_url.strip().rstrip("/")
    if not base_url:
        raise ModelSetupError(say("The model {model} has no address. Set OPENAI_BASE_URL.", model=model))
    try:
        parts = urlsplit(base_url)
        plain = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        plain = plain and not (parts.username or parts.password or parts.query or parts.fragment)
    except ValueError:
        plain = False
    if not plain:
        raise ModelSetupError(
            say("The address of {model} must look like https://HOST/v1, with no password or query in it.", model=model)
        )
    return base_url
