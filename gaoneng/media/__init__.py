"""Probing and decoding video files: frames, sound, previews, and fonts to draw with."""
