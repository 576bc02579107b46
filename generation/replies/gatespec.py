"""Reads a play-spec as a model writes it, which is less strictly than the judge reads play-spec.json."""

from generation.llm import UnreadableReply, parse_json
from harness.messages import say
from harness.project.spec import PaddleIntercept, PlaySpec, SpecError, check_spec


def read_gatespec(text: str) -> PlaySpec:
    try:
        given = parse_json(text)
    except UnreadableReply as error:
        raise SpecError(say("The play-spec cannot be read: {problem}", problem=error.problem)) from None
    spec = check_spec(given.get("gatespec", given))
    # The bot moves along x only, yet models often name the coordinate that falls.
    if isinstance(spec.driver, PaddleIntercept) and spec.driver.ball_path.endswith(".y"):
        spec.driver.ball_path = spec.driver.ball_path.removesuffix(".y") + ".x"
    return spec
