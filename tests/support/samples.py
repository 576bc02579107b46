"""A recorded run played again, as the judge's probe sees it."""

from harness.play.loaded import LoadedGame, Playable
from harness.play.trials import Trial


def replayed(judge, bundle, recorded, run="bot", sample_frames=()):
    recording = recorded.runs[run]
    seed = recorded.seed if recording.seed is None else recording.seed
    given = {**recording.model_dump(include={"frames", "inputs", "storage"}), "sample_frames": list(sample_frames)}

    async def work(session):
        async with session.tab("bot") as tab:
            loaded = await LoadedGame.load(tab, Playable(bundle), seed)
            return await loaded.play(Trial(name=run, kind="replay", seed=seed, paints=True, **given))

    return judge._browser.submit(work).result()


def samples_of(judge, bundle, recorded, run="bot"):
    """Painted frames, about two a game second."""
    return replayed(judge, bundle, recorded, run, range(1, recorded.runs[run].frames + 1, 31)).samples
