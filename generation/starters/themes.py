"""The scenery that any starter can be set in."""

from dataclasses import dataclass
from typing import Literal

ThemeName = Literal["meadow", "forest", "ocean", "space", "night", "desert", "snow", "candy", "city", "festival"]
Look = Literal["paper", "neon", "pixel", "candy", "ink", "chalkboard", "comic"]
Mood = Literal["calm", "happy", "adventure", "tense", "spooky", "dreamy", "eastern"]


@dataclass(frozen=True)
class Theme:
    sky: tuple[str, str]
    land: tuple[str, str, str]  # far, near, ground
    glow: str
    accent: str
    look: Look  # Where an idea names none.
    pillar: str
    skyline: Literal["hills", "peaks", "towers"]
    mote_speed: int  # pixels a second: snow falls, bubbles rise, stars stay
    decor: tuple[str, str, str]  # in the sky, tall on the ground, small on the ground
    music: Mood


# fmt: off
THEMES: dict[ThemeName, Theme] = {
    "meadow": Theme(("#3d9bf0", "#d9f4ff"), ("#9bd8b4", "#63c07c", "#3c9a57"), "#fff3b0", "#ffc93c", "paper",
                    "#3fae4f", "hills", 8, ("☁️", "🌳", "🌼"), "happy"),
    "forest": Theme(("#1f7a72", "#d8f0b4"), ("#6fb58a", "#3c8a63", "#245c43"), "#fdf6c3", "#ffd45e", "ink",
                    "#a9713f", "peaks", 14, ("☁️", "🌲", "🌿"), "calm"),
    "ocean": Theme(("#35c2de", "#0a3f86"), ("#125a9c", "#0c467f", "#dcbd84"), "#c9f7ff", "#ffd166", "candy",
                   "#f2788f", "hills", -45, ("🫧", "🪸", "🐚"), "dreamy"),
    "space": Theme(("#090b2a", "#4a2a85"), ("#3b2a78", "#2a1f5e", "#5b5590"), "#b9c8ff", "#5ff2e0", "neon",
                   "#7f8ce8", "peaks", 0, ("🪐", "📡", "🪨"), "adventure"),
    "night": Theme(("#141a45", "#8a4a86"), ("#4a2f6b", "#2e2150", "#1f1838"), "#fff1c9", "#ffab40", "neon",
                   "#8f7cc4", "hills", 0, ("☁️", "🏰", "🕯️"), "dreamy"),
    "desert": Theme(("#f0705a", "#ffe2a0"), ("#e8a06a", "#cf7a4e", "#e9bb72"), "#fff6d6", "#ffd95a", "pixel",
                    "#4f9d69", "peaks", 5, ("☁️", "🌴", "🌾"), "adventure"),
    "snow": Theme(("#3b6fb8", "#cfe6fa"), ("#eef6ff", "#9dbfe3", "#f4faff"), "#ffffff", "#ffd166", "paper",
                  "#4fb0e0", "peaks", 60, ("☁️", "🌲", "⛄"), "calm"),
    "candy": Theme(("#a57bf0", "#ffd9e8"), ("#ffb3d4", "#f78bbd", "#a9643f"), "#fff7d1", "#ffe066", "candy",
                   "#4fd0c0", "hills", 20, ("☁️", "🍭", "🧁"), "happy"),
    "city": Theme(("#33408f", "#ffb08a"), ("#9a74a3", "#574a85", "#2f2d4d"), "#ffe9b8", "#ffd54a", "comic",
                  "#d9675c", "towers", 0, ("☁️", "🌳", "🌷"), "happy"),
    "festival": Theme(("#5c0f2b", "#f0784a"), ("#b93a3c", "#85202f", "#4d1322"), "#ffe3a1", "#ffd24a", "paper",
                      "#e8a93a", "peaks", -22, ("🏮", "🎋", "🌸"), "eastern"),
}
# fmt: on
