"""What a change's graph knows between steps."""

from pydantic import Field

from generation.asks import Ask
from generation.prompts import render
from generation.state import LoopState
from harness.messages import Message
from harness.verdict import Record, Rule, Verdict
from modify.change import Change
from modify.proving.proof import Proof
from modify.reported import Reported

NOT_PROVEN = "change_not_proven"


class History(Record):
    """What is known of the version that is changed. Of files from elsewhere, nothing is."""

    design: str = ""
    requests: list[str] = Field([], description="What it was made and changed for, oldest first.")
    asks: list[Ask] = []


class ChangeState(LoopState):
    change: Change
    parent_hash: str | None = Field(description="On record for the version that the new one will name as its base.")
    history: History = Field(default_factory=History)
    unattended: bool = Field(False, description="No creator saw a plan, so the job itself decides what to retire.")
    reported: Reported | None = Field(None, description="For the fix of a reported problem.")
    before: Verdict | None = Field(None, description="The base's verdict, once it is needed.")
    shots_step: int | None = Field(None, description="The step that holds all of the base's screenshots.")
    on_base: list[Rule] = Field([], description="The new rules, as they went on the base.")
    orphans: list[Ask] = Field([], description="Earlier asks whose every proof is retired, with their new rules.")
    why_no_rules: Message | None = None
    restored: list[str] = Field([], description="Values that a model changed unasked, and that were put back.")
    proof: Proof | None = Field(None, description="Of the last build that passed the gates.")

    @property
    def new_rules(self) -> list[str]:
        """Those that this job wrote, and any broken rule of the base that the request is about."""
        return list(dict.fromkeys([*self.rule_work.written, *(says for ask in self.asks for says in ask.rules)]))

    @property
    def status_on_base(self) -> dict[str, str]:
        old = [rule for rule in (self.before.rules if self.before else []) if rule.says not in self.change.retire]
        return {rule.says: rule.status for rule in (*old, *self.on_base)}

    @property
    def unmended(self) -> list[Message]:
        return self.reported.unmended if self.reported else []

    def write_brief(self) -> None:
        """The coder and the rules' author are told the same."""
        self.brief = render("change-brief", history=self.history, change=self.change).request
