"""The steps that a table's log is made of. Replaying them reproduces every event."""

from sergeant.rules.actions import Action
from sergeant.rules.players import Player
from sergeant.rules.scoring import Result
from sergeant.rules.value import Value


class TakeSeat(Value, frozen=True, tag=1):
    seat: int
    player: Player


class LeaveSeat(Value, frozen=True, tag=2):
    seat: int
    player: Player


class StartMatch(Value, frozen=True, tag=3):
    """The first deal is dealt."""


class Move(Value, frozen=True, tag=4):
    seat: int
    action: Action


class ExpireVote(Value, frozen=True, tag=5):
    """The vote on a claim times out."""


class EndMatch(Value, frozen=True, tag=6):
    """The match ends by a forfeit, an idle timeout or an abort."""

    result: Result


type Step = TakeSeat | LeaveSeat | StartMatch | Move | ExpireVote | EndMatch
