"""The toy game in each form."""

from tests.support.toy import toy

NO_ASSERTIONS = {"assertAfterPlay": []}


def levels(*, spec=None, **parts):
    """Three untimed levels in one round, each won with three coins. It saves the level that it has reached."""
    own = {
        "fresh": "s.level = ctx.storage.get('level', 1); s.levelCount = 3; s.coins = 0;",
        "collect": """ctx.getEngine().audio.play('coin');
            if (++s.coins === 3) { s.coins = 0; if (s.level === 3) s.won = true; else s.level += 1; }
            ctx.storage.set('level', s.won ? null : s.level);""",
        "ends": "s.won",
        "render": "g.font = '40px sans-serif'; g.fillText(`Level ${s.level}`, 30, 60);",
    }
    return toy(spec={"form": "levels", "maxPlayMs": 3000, **NO_ASSERTIONS, **(spec or {})}, **(own | parts))


def rounds_of_levels(*, won="true", **parts):
    """A round for each of three levels, whose score runs on."""
    own = {
        "top": "let level = 1, total = 0;",
        "fresh": "if (level > 3) level = 1; Object.assign(s, { level, levelCount: 3, score: total });",
        "collect": "ctx.getEngine().audio.play('coin'); total += 1; s.coins = (s.coins ?? 0) + 1;",
        "update": f"if (s.coins === 5) {{ s.won = {won}; level += s.won; }}",
        "ends": "s.coins === 5",
    }
    return levels(**(own | parts))


def endless(**parts):
    """It is lost after two seconds with no coin."""
    own = {"collect": "ctx.getEngine().audio.play('coin'); s.fed = s.frame;", "ends": "s.frame - (s.fed ?? 0) > 120"}
    return toy(spec={"form": "endless", "maxPlayMs": 3000, **NO_ASSERTIONS}, **(own | parts))


def open_toy(*, max_play_ms=3000, **parts):
    return toy(spec={"form": "open", "maxPlayMs": max_play_ms, **NO_ASSERTIONS}, **({"ends": "false"} | parts))
