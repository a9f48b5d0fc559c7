"""From the files that a user gave to videos: telling them apart, pairing and grouping them."""
