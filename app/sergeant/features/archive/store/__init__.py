"""SQL queries of archived matches, and the Redis queues of what is yet to be archived."""
