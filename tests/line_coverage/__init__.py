"""Line coverage of a command and every Python process that it starts.

coverage.py saves its data at exit, and the tests SIGKILL most of their servers. So `startup/sitecustomize.py` records
each executed line at once, in shared memory-mapped files, and coverage.py only writes the report.
"""
