"""A game with two bugs that its bot never meets, plays that meet them, and what a model might write for them."""

import json

from tests.support.replies import files_reply
from tests.support.toy import toy

THROWS = "if (input.wasPressed('Period')) s.score += s.bonus.points;"
GIVES_BONUS = "if (input.wasPressed('Period')) s.score += 5;"
DOES_NOTHING = "if (input.wasPressed('Comma')) s.hero.y += 0;"
JUMPS = "if (input.wasPressed('Comma')) s.hero.y -= 100;"
ERROR = "TypeError: Cannot read properties of undefined (reading 'points')"


def coins(bonus=THROWS, jump=DOES_NOTHING):
    """A round takes 10 s. The view has a random number and the save, so only an exact replay gives the same one."""
    fresh = "s.luck = ctx.random(); s.visits = ctx.storage.get('visits', 0);"
    init = "ctx.storage.set('visits', s.visits + 1);"
    return toy(frames=600, fresh=fresh, init=init, update=f"{bonus}\n{jump}")


BUGGY = coins()


def logic_reply(**bugs):
    return files_reply({"game-logic.js": coins(**bugs)["game-logic.js"]}, "Mended.")


def key_rule(says, code, holds):
    return f"""```js
export default {{
  "[1] {says}"(game) {{
    const before = game.view;
    game.keyDown("{code}");
    game.expect({holds}, "nothing happened");
  }},
}};
```"""


BONUS_RULE = key_rule("The full stop gives a bonus", "Period", "game.view.score === before.score + 5")
JUMP_RULE = key_rule("The comma makes the hero jump", "Comma", "game.view.hero.y < before.hero.y")


def recorded(code="Period", *, more=(), **fields):
    """A play as a browser sends it: the start tap, and a key after a second."""
    inputs = [[10, "press", 270, 480, 2], [14, "release", 270, 480, 2], [20, "letGo"], *more, [60, "keyDown", code]]
    return json.dumps({"seed": 77, "inputs": inputs, "frames": 61} | fields)
