"""Ways of scoring a video: one module a method, and one registry of them."""
