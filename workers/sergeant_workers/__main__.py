"""`python -m sergeant_workers ROLE` runs the scheduler, the archiver, or the Celery worker of one queue."""

import sys

from sergeant import logs
from sergeant.runtime import health, heartbeats
from sergeant_workers import archiver, scheduler, tasks

if __name__ == "__main__":
    role = " ".join(sys.argv[1:])
    if role not in heartbeats.WORKER_ROLES:
        sys.exit(__doc__)
    logs.configure_logging(role)
    health.exit_on_unusable_storage()
    if role == "scheduler":
        scheduler.run_scheduler()
    elif role == "archive":
        archiver.run_archiver()
    else:
        tasks.run_worker(role)
