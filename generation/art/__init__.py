"""Pictures from an image model: what to draw, drawing it, and cutting it out."""
