"""From a curve to clips: choosing them, and giving them titles."""
