"""Every key belongs to one of twelve shards, and the keys of a shard can change together in one script."""

from zlib import crc32

# Each tag hashes to the middle of one twelfth of the slots, so 2, 3, 4, 6 or 12 primaries share them evenly.
TAGS = ("t3", "f1", "yx", "e1", "w3", "hz", "mz", "jb", "wa", "sy", "nz", "ib")
SHARDS = range(len(TAGS))

_PREFIXES = tuple(f"{{{tag}}}:" for tag in TAGS)
_BY_TAG = {tag: shard for shard, tag in enumerate(TAGS)}


def get_shard(name: str) -> int:
    """Return the shard of the table, player or other entity whose id is `name`."""
    return crc32(name.encode()) % len(TAGS)


def format_key(shard: int, name: str) -> str:
    """Return a key or channel of `shard`. Redis hashes only the first tag, so `name` can't change the slot."""
    return _PREFIXES[shard] + name


def get_key_shard(key: str) -> int:
    """Return the shard of a key or channel made by `format_key`."""
    return _BY_TAG[key[1:3]]
