"""Plays a bundle in the browser and notes what happened."""
