from hypothesis import given
from hypothesis import strategies as st
from msgspec import msgpack
from msgspec.structs import replace

from sergeant.rules.value import Value
from sergeant.storage.redis import documents, patches
from sergeant.storage.redis.patches import PatchedBlobs


class Item(Value, frozen=True):
    name: str
    scores: tuple[int, ...] | None = None


class Document(Value, frozen=True):
    padding: str
    items: tuple[Item, ...] = ()
    version: int = 0


DECODER = msgpack.Decoder(Document)
EMPTY = Document("x" * 2000)

items = st.builds(Item, st.sampled_from("ab"), st.none() | st.lists(st.integers(0, 2), max_size=3).map(tuple))


def write_document(blobs, document):
    """Return the values that Redis would hold after the write."""
    values = dict(zip(patches.list_keys("key"), blobs, strict=True))
    etag, commands = patches.build_write_commands("key", blobs, patches.decode_document(blobs, DECODER), document)
    for name, key, *arguments in commands:
        data, old = arguments[-1] if arguments else None, values[key] or b""
        values[key] = old + data if name == "APPEND" else data + old[len(data) :] if name == "SETRANGE" else data
    assert values["key"].startswith(etag) and not (blobs.base or b"").startswith(etag)
    return PatchedBlobs(*values.values())


@given(st.lists(st.lists(items, max_size=4).map(tuple), max_size=40))
def test_a_document_reads_back_after_any_sequence_of_changes(versions):
    blobs = PatchedBlobs(None, None)
    for version, version_items in enumerate(versions):
        document = replace(EMPTY, items=version_items, version=version)
        blobs = write_document(blobs, document)
        assert patches.decode_document(blobs, DECODER) == document
        assert len(blobs.log or b"") < len(blobs.base)


def test_a_base_from_before_a_field_was_added_is_rewritten():
    blobs = PatchedBlobs(documents.encode_document([EMPTY.padding]), None)
    document = replace(EMPTY, version=1)

    assert patches.decode_document(write_document(blobs, document), DECODER) == document
