"""Asking the engine: keywords of POS windows, ranking windows, and searching scenes."""
