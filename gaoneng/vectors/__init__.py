"""Word vectors learnt from sentences and the pictures that they are about."""
