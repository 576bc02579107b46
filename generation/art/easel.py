"""Draws a game's pictures on threads of its own, so that other steps go on meanwhile."""

import base64
import io
import math
import time
from collections.abc import Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import Self

from PIL import Image

from generation.art.cutout import NoFigure, as_sprite, cut_out
from generation.art.subjects import FACES_RIGHT, Subject
from generation.llm import GatewayError, LimitReached, Limits, ModelError, Models
from generation.llm.drawing import Commission, too_slow
from generation.prompts import render
from harness.messages import Message
from harness.untrusted.pictures import webp_url

AT_ONCE = 4
LONGEST_WAIT_SECONDS = 180
# Pictures that are drawn beside other steps leave those this many calls, and half of the money.
RESERVED_CALLS = 8
BACKDROP_SIDE = 960
ABOUT_ONE_PICTURE = ("filtered", "refused", "prompt_too_long")


class Easel:
    """Each subject is drawn once. Leaving the `with` block hangs up on whatever is still being drawn."""

    def __init__(self, models: Models) -> None:
        assert models.image_model
        self._models, self._model = models, models.image_model
        self._threads = ThreadPoolExecutor(AT_ONCE)
        self._begun: dict[Subject, Future[str]] = {}
        self._deadline = math.inf
        self._fault: GatewayError | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._deadline = -math.inf
        self._threads.shutdown(cancel_futures=True)

    def begin(self, subjects: Iterable[Subject]) -> None:
        """Start on what the job can spare."""
        limits = self._models.limits
        spare = replace(limits, calls=limits.calls - RESERVED_CALLS, dollars=limits.dollars / 2)
        for subject in subjects:
            if subject not in self._begun:
                self._begun[subject] = self._threads.submit(self._draw, subject, spare)

    def finish(
        self, subjects: Mapping[str, Subject], seconds: float = math.inf
    ) -> tuple[dict[str, str], dict[str, Message]]:
        """By key, the pictures as data: URLs, and why there is none for each of the rest."""
        self._deadline = time.monotonic() + min(seconds, LONGEST_WAIT_SECONDS)
        for subject in dict.fromkeys(subjects.values()):
            if subject not in self._begun or isinstance(self._begun[subject].exception(), LimitReached):
                self._begun[subject] = self._threads.submit(self._draw, subject, self._models.limits)
        pictures, problems = {}, {}
        for key, subject in subjects.items():
            try:
                pictures[key] = self._begun[subject].result()
            except (ModelError, NoFigure) as error:
                problems[key] = error.message
        return pictures, problems

    def _check_time(self) -> None:
        if time.monotonic() > self._deadline:
            raise too_slow(self._model)

    def _draw(self, subject: Subject, limits: Limits) -> str:
        if self._fault:
            raise self._fault
        commission = Commission(self._model, render("draw", subject=subject), subject.shape)
        try:
            call = self._models.draw(commission, limits=limits, interrupt=self._check_time)
        except GatewayError as error:
            if error.code not in ABOUT_ONE_PICTURE:
                self._fault = error
            raise
        picture = Image.open(io.BytesIO(base64.b64decode(call.reply.partition(",")[2]))).convert("RGBA")
        if subject.shape != "sprite":
            picture.thumbnail((BACKDROP_SIDE, BACKDROP_SIDE))
            return webp_url(picture, quality=70)
        address = webp_url(as_sprite(cut_out(picture)))
        return address.replace(";", f"{FACES_RIGHT};", 1) if subject.faces_right else address
