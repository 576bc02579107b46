"""The keys that a bot can press, by KeyboardEvent.code."""

from string import ascii_uppercase, digits

# What the random run presses, as the contract lists them.
COMMON_KEYS = (
    *(f"Key{letter}" for letter in ascii_uppercase),
    *(f"Digit{digit}" for digit in digits),
    *("ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Space", "Enter", "Escape"),
)
KEY_CODES = frozenset(
    (
        *COMMON_KEYS,
        *(f"Numpad{name}" for name in (*digits, "Add", "Subtract", "Multiply", "Divide", "Decimal", "Enter")),
        *(f"{name}{side}" for name in ("Shift", "Control", "Alt", "Bracket") for side in ("Left", "Right")),
        *("Tab", "Backspace", "Delete", "Home", "End", "PageUp", "PageDown", "Minus", "Equal", "Comma", "Period"),
        *("Slash", "Backslash", "Semicolon", "Quote", "Backquote"),
    )
)
