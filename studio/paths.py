"""Where the assets are: at the top of a checkout, or inside this package in a wheel."""

from pathlib import Path

PACKAGE = Path(__file__).parent
CHECKOUT = None if (PACKAGE / "_assets").is_dir() else PACKAGE.parent
ASSETS = CHECKOUT or PACKAGE / "_assets"
TEMPLATES = ASSETS / "templates"
STATIC = ASSETS / "static"
