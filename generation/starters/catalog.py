"""The starters, by id."""

from dataclasses import dataclass

from generation.starters import config as configs
from generation.starters.config import StarterConfig
from generation.starters.source import make_project
from harness.messages import Message, say
from harness.project import Files


@dataclass(frozen=True)
class Starter:
    """Every starter can be won, and its bot wins it."""

    id: str
    name: Message
    description: str
    sample: StarterConfig

    @property
    def config(self) -> type[StarterConfig]:
        return type(self.sample)

    def project(self, config: StarterConfig) -> Files:
        return make_project(self.id, config)

    def example(self) -> Files:
        """The project that prompts show as a worked example."""
        return self.project(self.sample)


STARTERS = {
    starter.id: starter
    for starter in (
        Starter(
            "catcher",
            say("catching game"),
            "Slide left and right to catch good things that fall, and avoid bad ones.",
            configs.CatcherConfig(title="Fish Shower", item="🐟"),
        ),
    )
}
