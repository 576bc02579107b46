"""What gate H asks of each form, beyond the misses that the player notes as it plays."""

from harness.messages import Message, say
from harness.play.observations import Run
from harness.project.spec import PlaySpec
from harness.verdict import Round


def beats(bot: Round, idle: Round) -> bool:
    return bot.score > idle.score or (bot.won is True and idle.won is False)


def outlasts_or_outscores(bot: Round, idle: Round) -> bool:
    if idle.ended:
        return bot.duration_ms > idle.duration_ms or bot.score > idle.score
    # The idle round was cut short, and might have gone on scoring at its pace.
    return bot.score > max(idle.score, idle.score * bot.duration_ms / idle.duration_ms)


def ending_problem(spec: PlaySpec, bot: Round, idle: Round | None) -> Message | None:
    must_end = spec.form == "round" and spec.expect_latch
    if (must_end or spec.form == "endless") and bot.view["phase"] == "ready":
        return say("The game went from playing back to ready without gameover.")
    if must_end and not bot.ended:
        return say(
            "The round had not reached gameover 60 s after the bot let go, {seconds} s in all.",
            seconds=bot.duration_ms // 1000,
        )
    if spec.form == "endless" and idle and not any(each.ended and not each.won for each in (bot, idle)):
        return say("An endless game must be one that can be lost, but neither the bot nor 60 s with no input lost it.")
    return None


def skill_problem(spec: PlaySpec, bot: Round, idle: Round) -> Message | None:
    scores = {"bot": f"{bot.score:g}", "idle": f"{idle.score:g}"}
    if spec.expect_beats_idle and not beats(bot, idle):
        return say(
            "The bot scored {bot} and a round with no input scored {idle}: playing must score higher, "
            "or win where that loses.",
            **scores,
        )
    if spec.form == "endless" and not outlasts_or_outscores(bot, idle):
        return say(
            "The bot scored {bot} in {bot_seconds} s, and no input scored {idle} in {idle_seconds} s: "
            "playing must last longer or score more.",
            bot_seconds=round(bot.duration_ms / 1000, 1),
            idle_seconds=round(idle.duration_ms / 1000, 1),
            **scores,
        )
    return None


def what_held(spec: PlaySpec, bot: Run, result: Round) -> Message:
    score = f"{result.score:g}"
    if bot.levels:
        return say("The bot won every level in turn: {count} in all.", count=bot.levels.count)
    if spec.form == "endless":
        return say("The bot scored {score} and did better than no input; a lost game began afresh.", score=score)
    if spec.form == "open":
        return say("Input changes the game, which need not end.")
    if not spec.expect_latch:
        return say("The assertions hold; no latch is expected.")
    return say("The bot scored {score}; the round ended, stayed ended and began afresh on a tap.", score=score)
