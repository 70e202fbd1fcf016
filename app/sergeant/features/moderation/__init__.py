"""Reports by players, and the admins' management of players, rooms, chat and tournaments."""
