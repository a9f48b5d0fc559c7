"""Videos → window documents → engine."""
