"""Cutting clips out of a video and joining them into a reel."""
