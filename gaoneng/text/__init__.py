"""Normalising, segmenting and discounting the text of comments."""
