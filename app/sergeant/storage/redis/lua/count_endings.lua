-- ARGV: the key of a player's endings. Returns their number.
return (select(2, count_endings(ARGV[1])))
