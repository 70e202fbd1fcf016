"""The errors that the rules and the services raise. Each class has the stable `code` that the API reports."""

from collections.abc import Sequence
from typing import ClassVar, Self


class SergeantError(Exception):
    """An operation was rejected. `code` is for programs, and `detail` tells a person what to do."""

    code: ClassVar[str]

    def __init__(self, detail: str) -> None:
        # `args` keeps the subclass's own arguments, so that the error can be pickled.
        self.detail = detail

    def __str__(self) -> str:
        return self.detail


class ValidationError(SergeantError):
    """Input is missing, unknown or malformed. `fields` maps each invalid field to its messages."""

    code = "invalid_request"

    def __init__(self, fields: dict[str, list[str]]) -> None:
        super().__init__(" ".join(f"{field}: {' '.join(messages)}" for field, messages in fields.items()))
        self.fields = fields

    @classmethod
    def from_field(cls, field: str, message: str) -> Self:
        """Return the error for one invalid field."""
        return cls({field: [message]})


class UnauthenticatedError(SergeantError):
    code = "unauthenticated"


class ForbiddenError(SergeantError):
    code = "forbidden"


class NotSeatedError(SergeantError):
    code = "not_seated"


class NotFoundError(SergeantError):
    code = "not_found"


class ConflictError(SergeantError):
    """The operation is invalid in the current state. Subclasses name the common cases."""

    code = "conflict"


class StaleTurnError(ConflictError):
    code = "stale_turn"


class NotPlayingError(ConflictError):
    code = "not_playing"


class NotFinishedError(ConflictError):
    code = "not_finished"


class AlreadyStartedError(ConflictError):
    code = "already_started"


class TableFullError(ConflictError):
    code = "table_full"


class AlreadySeatedError(ConflictError):
    code = "already_seated"


class TooManyTablesError(ConflictError):
    code = "too_many_tables"

    def __init__(self, max_tables: int) -> None:
        super().__init__(f"You are seated at {max_tables} unfinished tables. Finish or leave one first.")
        self.max_tables = max_tables


class IllegalActionError(SergeantError):
    """An action breaks the rules of the game. Cards are given by name, such as `AS`."""


class WrongActionError(IllegalActionError):
    code = "wrong_action"

    def __init__(self, expected_type: str, actual_type: str) -> None:
        super().__init__(f'This turn needs a "{expected_type}" action, not "{actual_type}".')
        self.expected_type, self.actual_type = expected_type, actual_type


class CardNotHeldError(IllegalActionError):
    code = "card_not_held"

    def __init__(self, missing_cards: Sequence[str], hand: Sequence[str]) -> None:
        super().__init__(f"You don't hold {', '.join(missing_cards)}. You hold {', '.join(hand)}.")
        self.missing_cards, self.hand = missing_cards, hand


class MustFollowSuitError(IllegalActionError):
    code = "must_follow_suit"

    def __init__(self, suit_name: str, legal_cards: Sequence[str]) -> None:
        super().__init__(f"{suit_name.title()} were led and you hold {', '.join(legal_cards)}.")
        self.suit_name, self.legal_cards = suit_name, legal_cards


class MustTrumpError(IllegalActionError):
    code = "must_trump"

    def __init__(self, suit_name: str, legal_cards: Sequence[str]) -> None:
        super().__init__(f"You have no {suit_name}, so you must play a trump: {', '.join(legal_cards)}.")
        self.suit_name, self.legal_cards = suit_name, legal_cards


class MustBeatError(IllegalActionError):
    code = "must_beat"

    def __init__(self, best_card: str, legal_cards: Sequence[str]) -> None:
        super().__init__(f"You can beat {best_card}, so you must: {', '.join(legal_cards)}.")
        self.best_card, self.legal_cards = best_card, legal_cards


class CannotReturnCardError(IllegalActionError):
    code = "cannot_return_card"

    def __init__(self, card: str, is_pulled_card: bool, legal_cards: Sequence[str]) -> None:
        reason = "you have just pulled it" if is_pulled_card else "you must keep two cards of its suit"
        super().__init__(f"You can't give back {card}: {reason}. Choose from {', '.join(legal_cards)}.")
        self.card, self.is_pulled_card, self.legal_cards = card, is_pulled_card, legal_cards


class ContractNotAllowedError(IllegalActionError):
    code = "contract_not_allowed"

    def __init__(self, contract: str, legal_contracts: Sequence[str]) -> None:
        super().__init__(f"You can't name {contract} in this deal. Choose from {', '.join(legal_contracts)}.")
        self.contract, self.legal_contracts = contract, legal_contracts


class WrongCardCountError(IllegalActionError):
    code = "wrong_card_count"

    def __init__(self, expected_count: int) -> None:
        super().__init__(f"Choose exactly {'1 card' if expected_count == 1 else f'{expected_count} different cards'}.")
        self.expected_count = expected_count


class CannotClaimError(IllegalActionError):
    code = "cannot_claim"


class RetryableError(SergeantError):
    """The same request may succeed after `retry_after_s` seconds."""

    def __init__(self, detail: str, retry_after_s: int = 1) -> None:
        super().__init__(detail)
        self.retry_after_s = retry_after_s


class RateLimitedError(RetryableError):
    code = "rate_limited"


class UnavailableError(RetryableError):
    code = "unavailable"
