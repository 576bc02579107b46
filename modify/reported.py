"""What a change that mends a reported problem is given, and what the replays of its play have shown."""

from pydantic import Field

from harness.messages import Message
from harness.play.person import Play
from harness.project.files import Files
from harness.verdict import Record, View

# A fix that has only an error to go by ends with one of these, before any model is asked.
NOT_REPRODUCED, MENDED_ALREADY = NOTHING_TO_MEND = ("not_reproduced", "mended_already")


class Reported(Record):
    files: Files = Field(description="Of the version that was played.")
    play_json: str = Field(description="Empty if there is none. As one text, it is stored once for all steps.")
    threw: bool = Field(description="The game stopped with an error on the device.")
    described: bool = Field(description="The creator said what is wrong, so there is work also if no error is met.")

    found: Message | None = Field(None, description="What the replay on `files` showed.")
    fault_frame: int | None = Field(None, description="Null unless that replay met a fault.")
    view_before_fault: View | None = None
    # After a fault, one of these is set for each build that passes the gates.
    mended: Message | None = None
    unmended: list[Message] = Field([], description="The fault, and then its places in the code.")

    @property
    def play(self) -> Play:
        return Play.model_validate_json(self.play_json)

    @property
    def replays(self) -> list[Message]:
        return [message for message in (self.found, self.mended) if message]
