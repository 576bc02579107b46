"""Which of the prompts' guides a game needs. The others are left out, so that a small game has small prompts."""

import re

from generation.replies.labels import labelled
from generation.starters.kit import without_kit
from harness.project.files import SPEC_FILE, Files
from harness.project.spec import parse_spec

# How the design's line "Uses:" names each, and what shows it in a game's code.
SIGNS = {
    "saves": ("sav|存", r"ctx\.storage"),
    "shop": ("shop|upgrade|商店|升级", "createShop"),
    "story": ("story|dialog|剧情|故事", "showDialogue"),
    "typing": ("typ|打字|输入", "setTyping"),
    "physics": ("physics|物理", r"""from ["']planck"""),
    "two players": ("player|双人", r"\bpointers\b"),
}
WITH_BUTTONS = {"levels", "open", "shop", "story"}


def guides_for(brief: str, files: Files) -> set[str]:
    """The game's form, and the features that its design names or its code has."""
    uses, code = labelled(brief, "uses").lower(), "\n".join(without_kit(files).values())
    guides = {name for name, (said, coded) in SIGNS.items() if re.search(said, uses) or re.search(coded, code)}
    guides.add(parse_spec(files[SPEC_FILE]).form)
    return guides | {"buttons"} if guides & WITH_BUTTONS or "onTap" in code else guides
