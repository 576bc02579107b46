"""Plays a person's play again, and notes what the game did."""

import base64
from collections.abc import Collection
from dataclasses import dataclass

from harness.browser.warm import Session
from harness.judge.faults import word_fault
from harness.judge.feedback import Explainer
from harness.messages import Message
from harness.play.loaded import LoadedGame, Playable
from harness.play.observations import Run
from harness.play.person import RUN, Play
from harness.play.trials import Trial
from harness.verdict import View


@dataclass(frozen=True)
class Replayed:
    """It ended at `frame`: the one that was asked for, or that of its fault. Views and pictures go by frame."""

    frame: int
    fault: Message | None
    places: list[Message]
    last_view: str
    views: dict[int, View]
    pictures: dict[int, bytes]

    @classmethod
    def of(cls, run: Run, explainer: Explainer) -> "Replayed":
        return cls(
            frame=run.frame,
            fault=word_fault(run.fault)[1] if run.fault else None,
            places=explainer.places_of(run.fault) if run.fault else [],
            last_view=run.last_view,
            views={sample.frame: sample.view for sample in run.samples},
            pictures={int(at): base64.b64decode(url.partition(",")[2]) for at, url in run.shots.items() if url},
        )


async def play_again(
    session: Session, game: Playable, play: Play, frames: int, views_at: Collection[int], pictures_at: Collection[int]
) -> Run:
    """A trial takes one picture, so the play is run again for each."""
    given = Trial(name=RUN, kind="replay", seed=play.seed, storage=play.storage, inputs=play.replay_inputs)
    sampled = sorted({frame for frame in views_at if frame > 0})
    async with session.tab("bot") as tab:
        loaded = await LoadedGame.load(tab, game, play.seed)
        if loaded.boot_fault:
            return Run(name=RUN, seed=play.seed, fault=loaded.boot_fault)
        whole = {"frames": frames, "sample_frames": sampled, "paints": bool(sampled)}
        run = await loaded.play(given.model_copy(update=whole))
        for frame in pictures_at:
            if 0 < frame <= frames and not run.fault:
                shot = {"frames": frame, "shot": str(frame), "shot_frame": frame, "paints": True}
                run.shots |= (await loaded.play(given.model_copy(update=shot))).shots
        return run
