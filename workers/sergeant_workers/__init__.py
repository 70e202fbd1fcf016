"""The scheduler and the Celery workers that run pending jobs."""
