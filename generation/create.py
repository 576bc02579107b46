"""The graph that turns an idea into a played game."""

from dataclasses import replace

from generation.art.easel import Easel
from generation.review.soft_check import soft_check
from generation.runner.context import NO_MODEL, Context
from generation.runner.graph import END, ERROR, Graph, Node, run
from generation.runner.outcome import Outcome
from generation.starters import STARTERS
from generation.state import CreationState, Request
from generation.steps import decide, draw, panel, write_code, write_design
from generation.steps.best_build import fall_back, keeping_the_best
from generation.steps.loop import loop_nodes
from harness.messages import ExplainedError, say

MAX_IDEA_CHARS = 20_000

LOOP: dict[str, Node[CreationState]] = loop_nodes(passed="panel", gave_up="decide", advise=soft_check)
LOOP["build"] = Node(LOOP["build"].title, write_code.build, {**LOOP["build"].edges, "next stage": "stage"})
GRAPH: Graph[CreationState] = Graph(
    entries={"code": "design", "starter": "fill"},
    nodes={
        "design": Node(say("Designing"), write_design.write_design, {"valid": "review", "invalid": "triage"}),
        "fill": Node(say("Filling in a starter"), write_design.fill_starter, {"valid": "review", "invalid": "triage"}),
        "review": Node(say("Reviewing the design"), decide.review, {"reviewed": "triage"}),
        "triage": Node(
            say("Deciding on the design"),
            decide.triage,
            {
                "to code": "code",
                "to starter": "play_starter",
                "rework code": "design",
                "rework starter": "fill",
                "kill": END,
            },
        ),
        "code": Node(say("Coding"), write_code.write_code, {"written": "build"}),
        "stage": Node(write_code.stage_title, write_code.write_stage, {"written": "build"}),
        **{name: keeping_the_best(node) for name, node in LOOP.items()},
        "panel": Node(
            panel.panel_title,
            draw.beside_drawing(panel.ask_panel),
            {"rules": "play", "keep": "decide", "fix": "polish"},
        ),
        "fall_back": Node(say("Keeping the best build"), fall_back, {"kept": "look"}),
        "polish": Node(say("Polishing"), panel.polish, {"written": "play_polished", ERROR: "decide"}),
        "play_polished": Node(
            say("Playing the polished game"),
            panel.play_polished,
            {"passed": "look", "failed": "decide", ERROR: "decide"},
        ),
        "look": Node(say("Checking what was asked"), panel.look_again, {"keep": "decide", "fix": "polish"}),
        "play_starter": Node(
            say("Building and playing"),
            write_code.play_starter,
            {"passed": "decide", "failed": "play_starter", "gave up": "decide"},
        ),
        "decide": Node(
            say("Deciding"),
            draw.decide_or_draw,
            {"accept": END, "draw": "draw", "kill": END, "infra code": "play", "infra starter": "play_starter"},
        ),
        "draw": Node(
            say("Putting in the pictures"),
            draw.put_in_pictures,
            {"drawn": "decide", "looks": "look_drawn", "undrawn": "decide"},
        ),
        "look_drawn": Node(
            say("Checking what was asked"), draw.look_at_pictures, {"seen": "decide", "undrawn": "decide"}
        ),
    },
    # The longest path has about 100 steps, with a dispute in every repair; the rest is for plays that are retried.
    step_limit=120,
)


def check_request(request: Request, *, has_model: bool) -> None:
    """Raise ExplainedError for a request that cannot be run."""
    if not any(letter.isprintable() and letter != " " for letter in request.idea):
        raise ExplainedError(say("The idea is empty. Describe a game in a line, such as: a cat catches falling fish."))
    if len(request.idea) > MAX_IDEA_CHARS:
        raise ExplainedError(
            say("The idea has {count} characters; the limit is {limit}.", count=len(request.idea), limit=MAX_IDEA_CHARS)
        )
    if request.starter is not None and request.starter not in STARTERS:
        raise ExplainedError(
            say("There is no starter {name}. The starters are: {ids}.", name=request.starter, ids=", ".join(STARTERS))
        )
    if request.route == "code" and not request.starter and not has_model:
        raise ExplainedError(NO_MODEL)


def create_game(request: Request, context: Context) -> tuple[CreationState, Outcome]:
    """Run a checked request, or go on with it from the store's last step."""
    coded = not request.starter and (
        request.route == "code" or (request.route == "auto" and context.models is not None)
    )
    state = CreationState(request=request, route="code" if coded else "starter", seed=request.seed)
    if not (request.draw and context.models and context.models.image_model):
        return run(GRAPH, state, context, entry=state.route)
    with Easel(context.models) as easel:
        return run(GRAPH, state, replace(context, easel=easel), entry=state.route)
