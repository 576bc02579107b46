import pytest

from generation.llm import Models, ModelSetupError, load_gateway
from generation.prompts import Prompt
from tests.support.model import ScriptedModel

PROMPT = Prompt("trial", 1, "Rules.", "Go.")
UNUSED_URL = "http://gateway.invalid/v1"
STAGES = """
default: cheap
stages:
  best: {code: large, fix: large}
  cheap: {default: small, review: strict}
"""


def write(tmp_path, text, encoding="utf-8"):
    (path := tmp_path / "models.yaml").write_text(text, encoding=encoding)
    return path


@pytest.mark.parametrize(
    ("choice", "expected"),
    [("", ["small", "strict"]), ("best", ["large", "small"]), ("large", ["large", "large"])],
)
def test_a_job_names_a_stage_or_a_model_or_gets_the_default(tmp_path, choice, expected):
    with ScriptedModel({"*": "fine"}) as model:
        models = Models(model.gateway(models_file=write(tmp_path, STAGES)), choice=choice)
        models.ask("code", PROMPT)
        models.ask("review", PROMPT)
    assert [request.model for request in model.requests] == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_unknown_choice_is_refused_with_the_known_ones(tmp_path, encoding):
    gateway = load_gateway(base_url=UNUSED_URL, models_file=write(tmp_path, f"# 模型{STAGES}", encoding))
    with pytest.raises(ModelSetupError, match=r"no stage or model bset\. Choose from: best, cheap, small"):
        Models(gateway, choice="bset")


def test_a_model_at_another_address_gets_only_its_own_key(tmp_path):
    with ScriptedModel({"*": "near"}) as main, ScriptedModel({"*": "far"}) as other:
        text = (
            f"models:\n  keyed: {{base_url: '{other.url}', api_key_env: FAR_KEY}}\n  open: {{base_url: '{other.url}'}}"
        )
        gateway = main.gateway(models_file=write(tmp_path, text), environ={"FAR_KEY": "far-key"})
        assert [Models(gateway, choice=name).ping().reply for name in ("", "keyed", "open")] == ["near", "far", "far"]
    assert [request.headers.get("authorization") for request in other.requests] == ["Bearer far-key", None]


def test_variables_set_for_other_programs_configure_no_model():
    assert load_gateway(base_url=UNUSED_URL, api_key="sk-for-something-else") is None


@pytest.mark.parametrize(
    ("settings", "text", "named"),
    [
        ({"base_url": ""}, "", "OPENAI_BASE_URL"),
        ({"base_url": "localhost:8080"}, "", "https://HOST/v1"),
        ({"base_url": "https://me:secret@gateway.invalid/v1"}, "", "no password"),
        ({"api_key": "sk-secret 密钥"}, "", "non-ASCII"),
        ({"model": ""}, "", "NINEGATE_MODEL"),
        ({}, "stages: {a: {coder: x}}", "stages.a.coder"),
        ({}, "default: b\nstages: {a: {default: x}}", "no stage b"),
        ({"model": ""}, "stages: {a: {code: x}}", "needs a `default`"),
        ({}, "models: {x: {api_key: sk-secret}}", "models.x.api_key"),
        ({}, "models: {x: {api_key_env: sk-secret}}", "api_key_env"),
        ({}, "models: {x: {price: {input: 1}}}", "price.output"),
        ({}, "stages:\n  a: [sk-secret\n", "line 3"),
        ({}, "stages:\n  a: {default: x}\n  a: {default: y}", r"a is given twice \(line 3\)"),
        ({}, "stages: {a: {default: x, code: y, code: z}}", "code is given twice"),
        ({}, "models: {m: {}}\nmodels: {m: {group: vip}}", "models is given twice"),
        ({"model": "glm-flash"}, "models: {glm-flsah: {price: {input: 1, output: 2}}}", "glm-flsah.*not glm-flash"),
        ({}, "stages: {a: {default: Qwen/Qwen3}}\nmodels: {qwen3: {max_tokens: 9}}", "qwen3.*not Qwen/Qwen3"),
    ],
)
def test_a_wrong_setup_is_named_without_quoting_secrets(tmp_path, settings, text, named):
    with pytest.raises(ModelSetupError, match=named) as error:
        load_gateway(**{"base_url": UNUSED_URL, "model": "m", **settings}, models_file=write(tmp_path, text))
    assert "secret" not in str(error.value).replace(str(tmp_path), "")


def test_a_spare_model_may_have_a_price(tmp_path, caplog):
    text = "models: {glm-air: &cheap {price: {input: 1, output: 2}}, kimi: {<<: *cheap, group: vip}%s}"
    twins = load_gateway(base_url=UNUSED_URL, model="glm-airx", models_file=write(tmp_path, text % ", glm-airx: {}"))
    assert [twins.routes.model_for("code", name).price is None for name in ("", "kimi")] == [True, False]
    assert not caplog.text

    load_gateway(base_url=UNUSED_URL, model="qwen", models_file=write(tmp_path, text % ""))
    assert "The price of kimi counts only for jobs that choose it, and not for qwen." in caplog.text
