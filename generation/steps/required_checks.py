"""The checks that code sets every generated game, and the rule that no reply may weaken a game's checks."""

from typing import Any

from harness.messages import say
from harness.play.observations import follow, is_number
from harness.project.spec import (
    AimFire,
    Assertion,
    ControlCheck,
    DragAiming,
    FlapToGap,
    PaddleIntercept,
    PlaySpec,
    SeekX,
    SpecError,
    TapPairs,
    TapTargets,
)
from harness.verdict import Form, View

PROGRESS = Assertion(path="score", op="increased")
CONTRACT_FIELDS = ("phase", "score", "won")


def with_required_checks(spec: PlaySpec) -> PlaySpec:
    """Add the checks that follow from the form and the driver. Raise SpecError for those that a designer must name."""
    if not spec.driver and not spec.inputs:
        raise SpecError(say("play-spec.json: driver is missing, so the bot cannot play."))
    # Gate H has a proof of progress of its own for each of the other forms.
    required: dict[str, Any] = {"expect_latch": True, "expect_beats_idle": True} if spec.form == "round" else {}
    if required and not any(check.implies(PROGRESS) for check in spec.assert_after_play):
        required["assert_after_play"] = [PROGRESS, *spec.assert_after_play]
    control = spec.control_check
    if not control and isinstance(spec.driver, PaddleIntercept | SeekX):
        if not (isinstance(spec.driver, SeekX) and spec.driver.player_path):
            raise SpecError(say('play-spec.json: the pointer steers, so controlCheck is needed, as in "player.x".'))
        control = required["control_check"] = ControlCheck.model_validate({"path": f"{spec.driver.player_path}.x"})
    if control and not control.path.endswith(".x"):
        # A bare number could echo the pointer while nothing on the stage follows it.
        raise SpecError(say('play-spec.json: controlCheck.path must be the x of a drawn thing, as in "player.x".'))
    things = [*spec.visible, *aimed_at(spec), *owner(control.path if control else None)]
    if not things and spec.form in ("round", "endless"):  # A quiz or a story may have nothing that is steered.
        raise SpecError(
            say(
                "play-spec.json: visible must name what the player steers or aims at, as paths to objects with x and y."
            )
        )
    return spec.model_copy(update={**required, "visible": list(dict.fromkeys(things))})


def has_required_checks(spec: PlaySpec) -> bool:
    """True of every game that a model wrote. One that was brought in may have fewer, and is held only to those."""
    try:
        return not weakenings(with_required_checks(spec), spec)
    except SpecError:
        return False


def in_form(spec: PlaySpec, form: Form) -> PlaySpec:
    """What is left of a game's checks when a change gives it another form."""
    kept = [check for check in spec.assert_after_play if check.path not in CONTRACT_FIELDS]
    return spec.model_copy(update={"form": form, "expect_beats_idle": False, "assert_after_play": kept})


def aimed_at(spec: PlaySpec) -> list[str]:
    match spec.driver:
        case TapTargets(targets_path=path) | AimFire(targets_path=path) | TapPairs(cards_path=path):
            return [path]
        case DragAiming(from_path=source, target_path=target):
            return [source, target]
        case PaddleIntercept(ball_path=path) | FlapToGap(player_path=path):
            return owner(path)
        case SeekX(target_path=target, hazards_path=hazards, player_path=player):
            return [*owner(target), *filter(None, (hazards, player))]
    return []


def owner(path: str | None) -> list[str]:
    """The thing whose coordinate a path is: "ball" for "ball.x"."""
    return [path[:-2]] if path and path.endswith((".x", ".y")) else []


def weakenings(old: PlaySpec, new: PlaySpec, view: View | None = None) -> list[str]:
    """How `new` checks less than `old`. A check may leave a path only if the last `view` shows it wrong."""
    found = dropped_assertions(old, new, view)
    if new.form != old.form:
        found.append(f"the form is no longer {old.form}")
    elif old.latches and not new.latches:
        found.append("expectLatch is turned off")
    if old.expect_beats_idle and not new.expect_beats_idle:
        found.append("expectBeatsIdle is turned off")
    if old.control_check:
        found += weaker_control(old.control_check, new.control_check, view)
    for name, before, after, fits in (
        ("visible", old.visible, new.visible, is_placed),
        ("exportState", old.export_state, new.export_state, lambda value: value is not None),
    ):
        # The contract's own fields are always there, so they cannot stand in for a path of the game's.
        fewer = len(set(after).difference(CONTRACT_FIELDS)) < len(set(before).difference(CONTRACT_FIELDS))
        gone = [path for path in before if path not in after and path not in CONTRACT_FIELDS]
        if dropped := [path for path in gone if fewer or view is None or fits(follow(view, path))]:
            found.append(f"{name} drops {', '.join(dropped)}")
    # No prefix means that any call counts, as the empty prefix does.
    allowed = tuple(old.expected_engine_call_prefixes or [""])
    if not all(prefix.startswith(allowed) for prefix in new.expected_engine_call_prefixes or [""]):
        found.append("expectedEngineCallPrefixes accepts more calls")
    return found


def weaker_control(old: ControlCheck, new: ControlCheck | None, view: View | None) -> list[str]:
    if new is None:
        return ["controlCheck is dropped"]
    if new.path != old.path and (view is None or is_number(follow(view, old.path)) or not new.path.endswith(".x")):
        return [f"controlCheck leaves {old.path}"]
    return ["controlCheck.withinMs is raised"] if new.within_ms > old.within_ms else []


def is_placed(value: Any) -> bool:
    """Whether a value is a thing with an x and a y, or a list of such things."""
    things = value if isinstance(value, list) else [value]
    return all(is_number(follow(thing, "x")) and is_number(follow(thing, "y")) for thing in things)


def dropped_assertions(old: PlaySpec, new: PlaySpec, view: View | None) -> list[str]:
    old_paths = {check.path for check in old.assert_after_play}
    moved = [check for check in new.assert_after_play if check.path not in (*old_paths, *CONTRACT_FIELDS)]
    found = []
    for check in old.assert_after_play:
        if any(other.implies(check) for other in new.assert_after_play):
            continue
        stand_ins = [other for other in moved if other.implies(check.model_copy(update={"path": other.path}))]
        if stand_ins and view is not None and is_misplaced(check, view):
            moved.remove(stand_ins[0])
        else:
            found.append(f'the assertion "{check.path} {check.op}" is dropped or loosened')
    return found


def is_misplaced(check: Assertion, view: View) -> bool:
    """Whether the path leads to nothing that the assertion could compare, however the game was played."""
    value = follow(view, check.path)
    return check.path not in CONTRACT_FIELDS and (
        value is None if check.op in ("eq", "changed") else not is_number(value)
    )
