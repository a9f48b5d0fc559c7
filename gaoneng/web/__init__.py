"""The web page and its HTTP API: parse, call the API, show."""
