"""Timings of each feature beside its fastest peer. Run one with `python -m benchmarks.NAME`."""
