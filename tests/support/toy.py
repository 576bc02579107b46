"""A tiny game with holes in it, from which the judge's tests make a game for each fault and each harmless oddity."""

import json
from string import Template

LOGIC = Template("""\
import { ROUND_FRAMES } from './core.js';
import { draw } from './render.js';
$top
export default function createGame(ctx) {
  let s, g, rounds = 0, sinceEnd = 0;
  const fresh = (phase) => {
    s = { phase, score: 0, frame: 0, hero: { x: 270, y: 800 }, coin: { x: 100, y: 400 } };
    $fresh
  };
  const collect = () => {
    s.score += 1;
    s.coin = { x: 60 + ((s.coin.x + 90 + ctx.random() * 200) % 420), y: 400 };
    $collect
  };
  return {
    init(boot) {
      g = boot.mainContext;
      fresh('ready');
      $init
    },
    update(dt) {
      const input = ctx.getInput(), { pointer } = input;
      if (s.phase !== 'playing') {
        sinceEnd += 1;
        $waiting
        return;
      }
      s.frame += 1;
      $play
      $update
      if ($ends) { s.phase = 'gameover'; sinceEnd = 0; }
    },
    render(g) { draw(g, s); },
    destroy() { $destroy },
    _forensicsView() { return $view; },
  };
}
""")
RENDER = Template("""\
export function draw(g, s) {
  $background
  $things
  $render
}
""")
PARTS = {
    "top": "",
    "fresh": "",
    "init": "",
    "update": "",
    "render": "",
    "destroy": "",
    "collect": "ctx.getEngine().audio.play('coin');",
    "waiting": "if (pointer.pressed) { rounds += 1; fresh('playing'); }",
    "play": "if (pointer.down) s.hero.x = pointer.x; if (Math.abs(s.hero.x - s.coin.x) < 5) collect();",
    "ends": "s.frame >= ROUND_FRAMES",
    "view": "{ ...s }",
    "background": "g.fillStyle = '#247'; g.fillRect(0, 0, 540, 960);",
    "things": "g.fillStyle = '#fd4'; for (const { x, y } of [s.hero, s.coin]) g.fillRect(x - 15, y - 15, 30, 30);",
}
SPEC = {
    "driver": {"type": "seek-x", "targetPath": "coin.x"},
    "assertAfterPlay": [{"path": "score", "op": "increased"}],
}


def toy(*, spec=None, files=None, frames=150, images="{}", base_url="", core="", **parts):
    """The game's files. `parts` fill the holes, `spec` adds to the play-spec, and `files` add or replace files."""
    assert parts.keys() <= PARTS.keys()
    return {
        "core.js": f"export const ROUND_FRAMES = {frames};\n{core}\n",
        "assets.js": f"export const BASE_URL = '{base_url}';\nexport const IMAGE_FILES = {images};\n",
        "game-logic.js": LOGIC.substitute(PARTS | parts),
        "render.js": RENDER.substitute(PARTS | parts),
        "play-spec.json": json.dumps(SPEC | (spec or {})),
        **(files or {}),
    }


def place_of(files, code):
    """Where a piece of code stands, as feedback names it."""
    [place] = [
        f"{name}:{number}:"
        for name, text in files.items()
        for number, line in enumerate(text.split("\n"), 1)
        if code in line
    ]
    return place
