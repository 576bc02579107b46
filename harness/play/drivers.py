"""How the bot plays. Each driver is an endless loop; RoundOver ends it."""

import math
from contextlib import suppress
from itertools import cycle
from typing import Any

from harness.play.observations import follow, is_number, to_frames
from harness.play.policy import Policy, Step
from harness.play.run import Point, Run, Watch
from harness.project import spec as specs

LOOK_FRAMES = 6
TAP_FRAMES = 2
TAP_EVERY_FRAMES = 15
LOW = 0.85  # "Low on the stage", as a share of its height.
DRAG_PIXELS = 100
CLEAR_PIXELS = 95


class RoundOver(Exception):
    """The round has ended, or the bot's time is up."""


def as_point(value: Any) -> Point | None:
    if isinstance(value, dict) and is_number(value.get("x")) and is_number(value.get("y")):
        return Point(value["x"], value["y"])
    return None


class Bot:
    def __init__(self, run: Run, last_frame: int) -> None:
        self.run, self.last_frame = run, last_frame

    def read(self, path: str | None) -> Any:
        return follow(self.run.seen.view, path) if path else None

    def items(self, path: str | None) -> list[Any]:
        value = self.read(path)
        return value if isinstance(value, list) else []

    def first(self, path: str) -> Point | None:
        return as_point(next(iter(self.items(path)), None))

    async def wait(self, frames: int = LOOK_FRAMES) -> None:
        await self.run.wait_while("playing", min(frames, self.last_frame - self.run.frame))
        if self.run.phase != "playing" or self.run.frame >= self.last_frame:
            raise RoundOver

    async def watch(self, *paths: str | None, every: int = LOOK_FRAMES, greater: bool = False) -> None:
        """Wait, looking every few frames, until there is something new to act on."""
        began = self.run.frame
        await self.run.step(self.last_frame - began, watch=Watch(list(filter(None, paths)), every, greater))
        # A slow machine may cut the step short, but must not change the frames at which the bot acts.
        await self.wait((began - self.run.frame) % every)

    async def wait_until_free(self) -> None:
        while self.run.busy:
            await self.watch("busy")

    async def tap(self, point: Point, frames: int = TAP_EVERY_FRAMES) -> None:
        await self.run.press(point)
        await self.wait(TAP_FRAMES)
        await self.run.release()
        await self.wait(frames - TAP_FRAMES)

    async def strike(self, code: str, held_frames: int, frames: int) -> None:
        await self.run.key(code, down=True)
        await self.wait(held_frames)
        await self.run.key(code, down=False)
        await self.wait(max(1, frames - held_frames))

    async def hold_at(self, x: Any, *watched: str | None) -> None:
        if is_number(x):
            await self.run.press(Point(x, self.run.stage.height * LOW))
        await self.watch(*watched)


async def tap_targets(bot: Bot, driver: specs.TapTargets) -> None:
    while True:
        await bot.wait_until_free()
        target = bot.first(driver.targets_path)
        await (bot.tap(target) if target else bot.watch(driver.targets_path))


def _pair(cards: list[Any]) -> tuple[int, ...]:
    first_with_key: dict[str, int] = {}
    for at, card in enumerate(cards):
        if (
            as_point(card)
            and not card.get("matched")
            and (first := first_with_key.setdefault(repr(card.get("key")), at)) != at
        ):
            return first, at
    return ()


async def tap_pairs(bot: Bot, driver: specs.TapPairs) -> None:
    while True:
        await bot.wait_until_free()
        if not (pair := _pair(bot.items(driver.cards_path))):
            await bot.watch(driver.cards_path)
        for at in pair:
            await bot.wait_until_free()
            card = as_point(bot.read(f"{driver.cards_path}.{at}"))
            await (bot.tap(card) if card else bot.wait())


def clear_x(player: Point, hazards: list[Point], width: int) -> float:
    """The safest place to be: away from what is about to land, and not across its path."""
    coming = [hazard for hazard in hazards if hazard.y < player.y + CLEAR_PIXELS / 2]

    def danger(x: float) -> float:
        total = abs(x - player.x) / width * 0.02 + abs(x - width / 2) / width * 0.01
        for hazard in coming:
            above = max(0.0, player.y - hazard.y)
            urgency = 1 / (1 + above / 150) ** 2
            total += urgency * max(0.0, 1 - abs(hazard.x - x) / CLEAR_PIXELS) * 2
            if above < 2 * CLEAR_PIXELS and min(x, player.x) < hazard.x < max(x, player.x):
                total += urgency * min(1.0, abs(hazard.x - player.x) / 30) * 2
        return total

    return min([player.x, *(width * step / 30 for step in range(2, 29))], key=danger)


async def seek_x(bot: Bot, driver: specs.SeekX) -> None:
    while True:
        x = bot.read(driver.target_path)
        if not is_number(x) and (player := as_point(bot.read(driver.player_path))):
            x = clear_x(player, list(filter(None, map(as_point, bot.items(driver.hazards_path)))), bot.run.stage.width)
        await bot.hold_at(x, driver.target_path, driver.hazards_path, driver.player_path)


async def flap_to_gap(bot: Bot, driver: specs.FlapToGap) -> None:
    while True:
        player, gap = bot.read(driver.player_path), bot.read(driver.gap_path)
        low = is_number(player) and is_number(gap) and player > gap and not bot.run.busy
        if low:
            await bot.tap(bot.run.centre, LOOK_FRAMES)
        else:
            await bot.watch(driver.player_path, driver.gap_path, every=2, greater=True)


async def key_cycle(bot: Bot, driver: specs.KeyCycle) -> None:
    every = to_frames(driver.every_ms)
    for code in cycle(driver.keys):
        await bot.strike(code, max(1, every // 2), every)


def _drag_end(start: Point, target: Point, pull: bool, width: int, height: int) -> Point:
    """A drag that would leave the stage is shortened, so that it keeps its aim."""
    angle = math.atan2(target.y - start.y, target.x - start.x) + math.pi * pull
    dx, dy = math.cos(angle), math.sin(angle)
    room = [((size - 1 if d > 0 else 0) - at) / d for at, d, size in ((start.x, dx, width), (start.y, dy, height)) if d]
    length = max(0.0, min(DRAG_PIXELS, *room))
    return Point(start.x + dx * length, start.y + dy * length)


async def drag_aiming(bot: Bot, driver: specs.DragAiming) -> None:
    run = bot.run
    while True:
        await bot.wait_until_free()
        start, target = as_point(bot.read(driver.from_path)), as_point(bot.read(driver.target_path))
        if not (start and target):
            await bot.watch(driver.from_path, driver.target_path)
            continue
        end = _drag_end(start, target, driver.pull, run.stage.width, run.stage.height)
        await run.press(start)
        for point in (Point((start.x + end.x) / 2, (start.y + end.y) / 2), end):
            await bot.wait(3)
            run.move(point)
        await bot.wait(3)
        await run.release()
        await bot.wait(51)


async def aim_fire(bot: Bot, driver: specs.AimFire) -> None:
    while True:
        if not driver.fire_key:
            await bot.wait_until_free()
        if not (target := bot.first(driver.targets_path)):
            await bot.watch(driver.targets_path)
            continue
        bot.run.move(target)
        await bot.wait(1)
        rest = TAP_EVERY_FRAMES - 1
        await (bot.strike(driver.fire_key, TAP_FRAMES, rest) if driver.fire_key else bot.tap(target, rest))


async def follow_inputs(bot: Bot, inputs: list[specs.TimedTap | specs.TimedKey], tapped_at: int) -> None:
    for given in sorted(inputs, key=lambda given: given.at_ms):
        await bot.wait(tapped_at + to_frames(given.at_ms) - bot.run.frame)
        if isinstance(given, specs.TimedKey):
            await bot.strike(given.code, TAP_FRAMES, TAP_FRAMES + 1)
        else:
            await bot.wait_until_free()
            await bot.tap(Point(given.x, given.y), TAP_FRAMES + 1)
    await bot.wait(bot.last_frame)


async def _take(bot: Bot, step: Step) -> None:
    run = bot.run
    point = None if step.x is None or step.y is None else Point(step.x, step.y)
    if step.type == "wait":
        await bot.wait(step.duration_frames)
    elif step.code and step.type in ("keyDown", "keyUp"):
        await run.key(step.code, down=step.type == "keyDown")
    elif step.type == "press":
        await run.press(point)
    else:
        run.move(point or run.pointer)
        if step.type == "release":
            await run.release()
    await bot.wait(0)  # A press and a release together take a frame, and the round may have ended in it.


async def follow_policy(bot: Bot, policy: Policy) -> None:
    await policy.forget()
    while True:
        steps = await policy.decide(bot.run.seen.view)
        for step in steps:
            await _take(bot, step)
        if not any(step.type == "wait" for step in steps):
            await bot.wait()


async def drive(run: Run, policy: Policy | None, frames: int, tapped_at: int) -> None:
    """Play until the round ends, or until `frames` after the start tap."""
    bot, spec = Bot(run, tapped_at + frames), run.stage.spec
    with suppress(RoundOver):
        await bot.wait(0)
        match driver := spec.driver:
            case specs.TapTargets():
                await tap_targets(bot, driver)
            case specs.TapPairs():
                await tap_pairs(bot, driver)
            case specs.PaddleIntercept():
                while True:
                    await bot.hold_at(bot.read(driver.ball_path), driver.ball_path)
            case specs.SeekX():
                await seek_x(bot, driver)
            case specs.FlapToGap():
                await flap_to_gap(bot, driver)
            case specs.KeyCycle():
                await key_cycle(bot, driver)
            case specs.DragAiming():
                await drag_aiming(bot, driver)
            case specs.AimFire():
                await aim_fire(bot, driver)
            case _:
                await (follow_policy(bot, policy) if policy else follow_inputs(bot, spec.inputs, tapped_at))
