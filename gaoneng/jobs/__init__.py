"""The queue and its workers. A job calls the API."""
