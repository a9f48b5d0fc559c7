"""Measuring methods against labels: protocols and metrics."""
