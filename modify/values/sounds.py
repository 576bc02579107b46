"""A game's uploaded sounds. Each is an asset such as `SOUND_FILES.coin`, empty while the built-in one plays."""

import re
from collections.abc import Iterable

from harness.messages import Message, say
from harness.project.files import BOT_FILE, RULES_FILE, Files
from harness.project.literals import SOUND_FILES, SOUND_PREFIX, asset_addresses, exported_values
from harness.project.syntax import parse
from modify.change import ASSETS_FILE, ChangeError

TUNE = f"{SOUND_PREFIX}music"
# The host's: js/host/sound/sounds.js.
EFFECTS = {
    "tap": say("Tap sound"),
    "coin": say("Coin sound"),
    "jump": say("Jump sound"),
    "hit": say("Hit sound"),
    "win": say("Winning sound"),
    "lose": say("Losing sound"),
    "pop": say("Pop sound"),
    "shoot": say("Shot sound"),
    "explode": say("Explosion sound"),
    "powerup": say("Power-up sound"),
    "bounce": say("Bounce sound"),
    "whoosh": say("Whoosh sound"),
    "splash": say("Splash sound"),
    "correct": say("Right answer sound"),
    "wrong": say("Wrong answer sound"),
    "tick": say("Tick sound"),
    "levelup": say("New level sound"),
    "place": say("Placing sound"),
    "alarm": say("Alarm sound"),
    "magic": say("Magic sound"),
}
SOUND_NAMES = {TUNE: say("Your own music")} | {SOUND_PREFIX + key: name for key, name in EFFECTS.items()}


def is_sound(id: str) -> bool:
    return id.startswith(SOUND_PREFIX)


def sound_name(id: str) -> Message | str:
    return SOUND_NAMES.get(id, id.removeprefix(SOUND_PREFIX))


def sounds_played(files: Files) -> list[str]:
    """The tune, and each effect or own sound that the game's code names."""
    code = "".join(text for name, text in files.items() if name not in (ASSETS_FILE, BOT_FILE, RULES_FILE))
    named = {SOUND_PREFIX + word for word in re.findall(r"""["'`]([\w-]+)(?=["'`])""", code)}
    ids = dict.fromkeys([*SOUND_NAMES, *filter(is_sound, asset_addresses(files[ASSETS_FILE]))])
    return [id for id in ids if id == TUNE or id in named]


def with_sound_slots(files: Files, ids: Iterable[str]) -> Files:
    """The project with an empty entry in SOUND_FILES for each of these that is a built-in sound and has none."""
    missing = [id for id in dict.fromkeys(ids) if id in SOUND_NAMES and id not in asset_addresses(files[ASSETS_FILE])]
    if not missing:
        return files
    source = files[ASSETS_FILE]
    end = "\r\n" if "\r\n" in source else "\n"
    entries = "".join(f'{end}  {id.removeprefix(SOUND_PREFIX)}: "",' for id in missing)
    table = dict(exported_values(parse(source).root_node)).get(SOUND_FILES)
    if table is None:
        return files | {ASSETS_FILE: f"{source}{end}export const {SOUND_FILES} = {{{entries}{end}}};{end}"}
    if table.type != "object":
        raise ChangeError(say("SOUND_FILES is computed in assets.js, so no sound can be put in it."))
    before, after = source.encode()[: table.start_byte + 1], source.encode()[table.start_byte + 1 :]
    return files | {ASSETS_FILE: before.decode() + entries + after.decode()}
