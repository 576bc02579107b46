"""What one job has done with a game's rules. Rules go by their sentences."""

from pydantic import Field

from harness.verdict import Record


class Dispute(Record):
    """The coder's case against a broken rule, and its author's answer."""

    says: str
    objection: str
    answer: str | None = Field(None, description="Null until the author has been asked.")
    corrected: bool = False


class RuleWork(Record):
    written: list[str] = Field([], description="By this job. No other rule may be corrected, disputed or dropped.")
    returned: list[str] = Field([], description="The rules and asks that have been back to the author.")
    disputes: list[Dispute] = []
    must_prove: list[str] = Field([], description="Rules that may not go unreached, such as those once broken.")
    red: list[str] | None = Field(None, description="In a change: those that fail on its base, as on a frozen game.")

    def dispute_of(self, says: str) -> Dispute | None:
        return next((dispute for dispute in self.disputes if dispute.says == says), None)

    def may_dispute(self, says: str) -> bool:
        return says in self.written and not self.dispute_of(says)
