"""The starters, by id."""

from dataclasses import dataclass

from generation.starters import config as configs
from generation.starters.config import StarterConfig
from generation.starters.source import make_project
from harness.messages import Message, say
from harness.project.files import Files


@dataclass(frozen=True)
class Starter:
    """Its bot wins every starter that can be won."""

    id: str
    name: Message
    description: Message
    sample: StarterConfig

    @property
    def config(self) -> type[StarterConfig]:
        return type(self.sample)

    @property
    def design_heading(self) -> str:
        """A design's text on the starter route is this, and then the settings as JSON."""
        return f"Starter game: {self.description}\nSettings: "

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
            say("Slide left and right to catch good things that fall, and avoid bad ones."),
            configs.CatcherConfig(
                title="Fish Shower", tagline="It is raining lunch, and one cat is ready.", item="🐟", look="paper"
            ),
        ),
        Starter(
            "clicker",
            say("tapping game"),
            say("Tap things that pop up and drift about before they fade, and leave the decoys alone."),
            configs.ClickerConfig(
                title="Balloon Pop", tagline="The party is over. Somebody has to pop them.", theme="candy"
            ),
        ),
        Starter(
            "dodge",
            say("dodging game"),
            say("Slide left and right to slip through waves of falling hazards."),
            configs.DodgeConfig(
                title="Comet Storm", tagline="There is always a way through.", theme="space", look="neon"
            ),
        ),
        Starter(
            "runner",
            say("running and jumping game"),
            say("Run along the ground and tap to jump over obstacles; hold to jump higher."),
            configs.RunnerConfig(
                title="Dino Dash", tagline="Short arms, long legs, no brakes.", theme="desert", look="pixel"
            ),
        ),
        Starter(
            "match",
            say("memory game"),
            say("Remember face-down cards and turn them over in pairs, on three growing boards."),
            configs.MatchConfig(
                title="Fruit Pairs",
                tagline="Three boards, each bigger than the last.",
                theme="forest",
                look="chalkboard",
            ),
        ),
        Starter(
            "flappy",
            say("flying game"),
            say("Tap to fly or swim upwards against gravity, through the gaps between pillars."),
            configs.FlappyConfig(
                title="First Flight", tagline="Small wings in a big city.", theme="city", look="comic"
            ),
        ),
        Starter(
            "breakout",
            say("brick-breaking game"),
            say("Slide a paddle to keep a ball up and smash a wall of bricks."),
            configs.BreakoutConfig(
                title="Panda Bounce", tagline="Bring the wall down before the fireworks.", theme="festival", look="ink"
            ),
        ),
        Starter(
            "shooter",
            say("shooting game"),
            say("Stand still, aim and fire at attackers who close in from above."),
            configs.ShooterConfig(
                title="Last Outpost", tagline="They come in waves. You stay.", theme="space", look="pixel"
            ),
        ),
        Starter(
            "slingshot",
            say("slingshot game"),
            say("Pull back and let go to throw something in an arc at a target."),
            configs.SlingshotConfig(
                title="Trick Shot", tagline="Aim for the balloon; gravity does the rest.", theme="snow", look="paper"
            ),
        ),
        Starter(
            "snake",
            say("snake game"),
            say("Steer a growing body around a grid to eat, without hitting the walls or yourself."),
            configs.SnakeConfig(title="Hungry Snake", tagline="Just one more apple.", theme="meadow", look="candy"),
        ),
        Starter(
            "quiz",
            say("quiz"),
            say("Pick the right answer to each of your own questions, on a wide screen and with no clock."),
            configs.QuizConfig(title="Bright Sparks", tagline="Five questions. Take your time.", look="chalkboard"),
        ),
        Starter(
            "puzzle",
            say("crate-pushing puzzle"),
            say("Push crates onto their marks, level by level, with undo, stars and saved progress."),
            configs.PuzzleConfig(title="Moving Day", tagline="Bears push. They never pull.", look="paper"),
        ),
        Starter(
            "defence",
            say("tower defence game"),
            say("Build towers beside a road and buy upgrades, to stop waves of attackers on three maps."),
            configs.DefenceConfig(title="Wizard Watch", tagline="Nobody gets into the castle.", look="pixel"),
        ),
        Starter(
            "merge",
            say("merging game"),
            say("Drop balls into a jar with real physics, where two of a kind merge, until it overflows."),
            configs.MergeConfig(title="Fruit Jar", tagline="From a cherry to a watermelon.", theme="candy"),
        ),
        Starter(
            "duel",
            say("air hockey duel"),
            say("Two players on one screen, a finger each, knock a puck into each other's goal."),
            configs.DuelConfig(title="Table Rivals", tagline="One screen. One winner.", theme="space", look="neon"),
        ),
    )
}
