"""Find a video's best moments from its time-synced comments."""
