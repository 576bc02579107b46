"""Finds out what a model can do, with two small questions."""

import io
import random
import re
from collections.abc import Iterator
from typing import NamedTuple

from PIL import Image

from generation.llm.calls import Call
from generation.llm.drawing import Commission
from generation.llm.errors import ModelError
from generation.llm.models import Models
from generation.llm.routes import Model
from generation.prompts import render
from harness.messages import Message, say

COLOURS = ("red", "green", "blue", "yellow", "black", "white")
STRIPE = 96


class Trait(NamedTuple):
    good: bool
    message: Message


def examine(models: Models) -> Iterator[Trait]:
    """Whether it answers, sees pictures, thinks and has a price. Raises ModelError if it does not answer."""
    call = models.ping()
    yield Trait(True, say("It answered in {seconds} s.", seconds=round(call.duration_ms / 1000, 1)))
    yield _sight(models)
    if call.thought:
        yield Trait(True, say("It thinks before it answers, which takes longer and is paid for as output."))
    else:
        yield Trait(True, say("It answered without thinking first."))
    yield _price(call)


def examine_image_model(models: Models, model: Model) -> Iterator[Trait]:
    """Whether it draws and has a price, for the cost of one picture. Raises ModelError if it does not draw."""
    subject = {"what": "red apple", "shape": "sprite", "look": "", "theme": "fruit", "faces_right": False, "notes": ""}
    call = models.draw(Commission(model, render("draw", subject=subject), "sprite"))
    yield Trait(True, say("It drew a picture in {seconds} s.", seconds=round(call.duration_ms / 1000, 1)))
    yield _price(call)


def _sight(models: Models) -> Trait:
    """Some gateways drop a picture and let the model guess, so the answer is checked. A guess fits once in 120."""
    colours = random.sample(COLOURS, 3)
    picture = Image.new("RGB", (STRIPE * 3, STRIPE * 2))
    for at, colour in enumerate(colours):
        picture.paste(colour, (at * STRIPE, 0, (at + 1) * STRIPE, picture.height))
    picture.save(file := io.BytesIO(), "PNG")
    try:
        reply = models.ask("player_vision", render("see").with_images([file.getvalue()], required=True)).reply
    except ModelError as error:
        return Trait(False, say("It was not shown to see pictures. {cause}", cause=error.message))
    if list(dict.fromkeys(re.findall("|".join(COLOURS), reply.lower()))) == colours:
        return Trait(True, say("It sees pictures: it named the colours in one."))
    return Trait(False, say("It took a picture, but did not name its colours. Do not give it a role that must see."))


def _price(call: Call) -> Trait:
    if call.cost_dollars is None:
        return Trait(False, say("Its price is unknown, so spending limits do not count it. Give it a price."))
    return Trait(True, say("Its price is known: that answer cost ${dollars}.", dollars=f"{call.cost_dollars:.6f}"))
