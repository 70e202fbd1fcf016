"""Inspection, statistics, health probes and the metrics endpoint."""
