"""The job queue, metrics, rate limits, health checks and the audit log."""
