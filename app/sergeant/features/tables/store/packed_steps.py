"""The binary form of steps: the milliseconds since the previous step, a code and, usually, a length and a payload.

Numbers are base-128 varints. The codes are:

    0 to 155    a card play: 52 * seat + card, with no length or payload
    156 to 170  another move: 156 + 3 * its index in _ACTION_DECODERS + seat, with a byte for each card, suit or vote
    255         any other step, in MessagePack
"""

from collections.abc import Callable, Iterator

from msgspec import msgpack

from sergeant.rules.actions import Action, Claim, Discard, Give, NameTrump, Play, Vote
from sergeant.rules.steps import Move, Step

_FIRST_ACTION_CODE = 156
_MSGPACK_CODE = 255
_ACTION_DECODERS: dict[type[Action], Callable[[bytes], Action]] = {
    Give: lambda payload: Give(tuple(payload)),
    NameTrump: lambda payload: NameTrump(payload[0]),
    Discard: lambda payload: Discard(tuple(payload)),
    Claim: lambda _: Claim(),
    Vote: lambda payload: Vote(bool(payload[0])),
}
_ACTION_TYPES, _DECODERS_BY_INDEX = tuple(_ACTION_DECODERS), tuple(_ACTION_DECODERS.values())

_step_decoder: msgpack.Decoder[Step] = msgpack.Decoder(Step)


def pack_step(elapsed_ms: int, step: Step) -> bytes:
    """Return the bytes of `step`, which came `elapsed_ms` after the previous step."""
    if not isinstance(step, Move):
        code, payload = _MSGPACK_CODE, msgpack.encode(step)
    elif isinstance(step.action, Play):
        return _encode_varint(elapsed_ms) + (52 * step.seat + step.action.card).to_bytes()
    else:
        code, payload = (
            _FIRST_ACTION_CODE + 3 * _ACTION_TYPES.index(type(step.action)) + step.seat,
            _encode_payload(step.action),
        )
    return _encode_varint(elapsed_ms) + code.to_bytes() + _encode_varint(len(payload)) + payload


def unpack_steps(packed: bytes, at: int) -> Iterator[tuple[int, Step]]:
    """Yield the time and the value of each step in `packed`, whose first delay counts from the time `at`."""
    offset = 0
    while offset < len(packed):
        elapsed_ms, offset = _decode_varint(packed, offset)
        at, code, offset = at + elapsed_ms, packed[offset], offset + 1
        if code < _FIRST_ACTION_CODE:
            yield at, Move(code // 52, Play(code % 52))
            continue
        length, offset = _decode_varint(packed, offset)
        payload, offset = packed[offset : offset + length], offset + length
        type_index, seat = divmod(code - _FIRST_ACTION_CODE, 3)
        yield (
            at,
            _step_decoder.decode(payload)
            if code == _MSGPACK_CODE
            else Move(seat, _DECODERS_BY_INDEX[type_index](payload)),
        )


def _encode_payload(action: Action) -> bytes:
    match action:
        case Give(cards) | Discard(cards):
            return bytes(cards)
        case NameTrump(number) | Vote(number):
            return bytes([number])
    return b""


def _encode_varint(number: int) -> bytes:
    return number.to_bytes() if number < 128 else (number & 127 | 128).to_bytes() + _encode_varint(number >> 7)


def _decode_varint(packed: bytes, offset: int) -> tuple[int, int]:
    number = shift = 0
    while packed[offset] > 127:
        number |= (packed[offset] & 127) << shift
        offset, shift = offset + 1, shift + 7
    return number | packed[offset] << shift, offset + 1
