"""A headless Chromium that can reach nothing, kept warm."""
