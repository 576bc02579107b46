"""A second model criticises a design, or a finished game's own text and pictures. It never sees play data."""

from collections.abc import Sequence

from generation.design import Design
from generation.llm import Models
from generation.prompts import render
from generation.review.contents import game_contents, has_own_sounds
from generation.review.findings import Finding
from harness.project.files import Files
from harness.verdict import Record, Verdict

TEXT_CHARS_A_CALL = 40_000
PICTURES_A_CALL = 8
UNHEARD = Finding(
    severity="P1",
    issue="The game has an uploaded sound, which the automatic review cannot hear.",
    suggestion="Play the game with the sound on before approving it.",
)


class Review(Record):
    # No default: a reply without the list is unreadable, not clean.
    findings: list[Finding]
    # The parts of an idea that its design's asks leave out in silence.
    unlisted: list[str] = []


def criticise(models: Models, idea: str, design: Design, *, second_opinion: bool = False) -> Review:
    """Raises UnreadableReply, which a caller must never take for "no findings"."""
    prompt = render("review-second" if second_opinion else "review", idea=idea, design=design)
    return models.ask_json("review", prompt, Review)


def review_version(
    models: Models, *, title: str, files: Files, verdict: Verdict, bundle: str, shots: Sequence[bytes] = ()
) -> list[Finding]:
    """Review all that a player can be shown, over several calls if it is much. Raises ExplainedError.

    Uploaded pictures must be seen, so a model without vision is an error. The screenshots show what code draws, and
    a model without vision does without them.
    """
    texts, pictures = game_contents(files, bundle)
    # Of the verdict only the drawn texts are used, which shows text that code puts together.
    text = "\n".join(dict.fromkeys([*texts, *verdict.texts]))
    pages = [text[at : at + TEXT_CHARS_A_CALL] for at in range(0, len(text), TEXT_CHARS_A_CALL)] or [""]
    prompts = [render("review-version", title=title, text=page) for page in pages]
    prompts[0] = prompts[0].with_images(shots)
    prompts += [
        render("review-version", title=title, text="").with_images(pictures[at : at + PICTURES_A_CALL], required=True)
        for at in range(0, len(pictures), PICTURES_A_CALL)
    ]
    findings = [finding for prompt in prompts for finding in models.ask_json("review", prompt, Review).findings]
    return findings + [UNHEARD] * has_own_sounds(files)
