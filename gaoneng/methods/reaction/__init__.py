"""The default method: how the audience reacts, read a few seconds before it does."""
