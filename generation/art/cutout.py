"""Lifts a figure off a plain background."""

from functools import reduce

from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageOps, ImageStat

from harness.messages import ExplainedError, say

# How far a channel may be from the background's and still count as it. Soft shadows and JPEG noise are within this.
TOLERANCE = 36
CLEAR_EDGE_SHARE = 0.7
LEAST_FIGURE_SHARE = 0.01
FILLED = 128
SPRITE_SIDE = 256
# An emoji leaves about this much of its square free, and games size their sprites to suit.
MARGIN = 12


class NoFigure(ExplainedError):
    pass


def cut_out(picture: Image.Image) -> Image.Image:
    """The figure alone, cropped. Only background that reaches the edge goes, so the whites of its eyes stay."""
    edge = Image.new("L", picture.size, 255)
    edge.paste(0, (2, 2, max(2, picture.width - 2), max(2, picture.height - 2)))
    figure, alpha = picture.copy(), picture.getchannel("A")
    if share_clear(alpha, edge) < CLEAR_EDGE_SHARE:
        alpha = ImageChops.multiply(alpha, figure_mask(picture.convert("RGB"), edge))
        if share_clear(alpha, edge) < CLEAR_EDGE_SHARE:
            raise NoFigure(say("The picture has no plain background that could be removed."))
        # The outermost pixel is half background, and would show as a fringe.
        alpha = alpha.filter(ImageFilter.MinFilter(3)).filter(ImageFilter.BoxBlur(0.5))
        figure.putalpha(alpha)
    if 1 - share_clear(alpha) < LEAST_FIGURE_SHARE:
        raise NoFigure(say("Nothing is left of the picture without its background."))
    return figure.crop(alpha.point(lambda value: 255 * (value > 24)).getbbox())


def share_clear(alpha: Image.Image, within: Image.Image | None = None) -> float:
    counts = alpha.histogram(within)
    return sum(counts[:128]) / sum(counts)


def figure_mask(picture: Image.Image, edge: Image.Image) -> Image.Image:
    background = Image.new("RGB", picture.size, tuple(ImageStat.Stat(picture, edge).median))
    distance = reduce(ImageChops.lighter, ImageChops.difference(picture, background).split())
    # A frame of background joins all the parts of it that touch the edge.
    mask = ImageOps.expand(distance.point(lambda value: 255 * (value > TOLERANCE)), 1, 0)
    ImageDraw.floodfill(mask, (0, 0), FILLED)
    return ImageOps.crop(mask, 1).point(lambda value: 255 * (value != FILLED))


def as_sprite(figure: Image.Image) -> Image.Image:
    """In the middle of a square, like the emoji whose place it takes."""
    inner = SPRITE_SIDE - 2 * MARGIN
    return ImageOps.expand(ImageOps.pad(figure, (inner, inner), Image.Resampling.LANCZOS), MARGIN)
