"""Clips for video editors and video sites, and plots of curves."""
