"""Time spans, windows, labels, curves and clips."""
