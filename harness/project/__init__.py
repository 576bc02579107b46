"""A game's files: checked without a browser, and built into a bundle and a page."""
