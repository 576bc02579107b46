"""Painted frames of a recorded round, as the judge's probe measures them."""

from harness.play.schedule import replay
from harness.play.stage import Stage
from harness.project.spec import PlaySpec


def samples_of(judge, bundle, recorded, run="bot"):
    """One about twice a game second."""
    recording = recorded.runs[run]

    async def work(session):
        async with session.tab("bot") as tab:
            stage = await Stage.load(tab, bundle, PlaySpec(), recorded.seed)
            return (await replay(stage, recording, range(1, recording.frames + 1, 31))).samples

    return judge._browser.submit(work).result()
