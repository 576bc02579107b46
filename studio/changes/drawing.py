"""The image model as a creator may use it outside a job. That costs no task, so it has a daily limit of its own."""

from functools import partial

from generation.llm import Models
from harness.messages import say
from modify.change import ChangeError
from modify.plans.pictures import Artist
from studio.accounts.models import User
from studio.endpoints.current import gateway
from studio.games.models import Version
from studio.jobs.limits import start_of_today

PICTURES_PER_TASK = 3
THEME_CHARS = 200


def has_image_model() -> bool:
    configured = gateway()
    return bool(configured and configured.routes.image_model())


def artist_for(creator: User, base: Version, models: Models | None) -> Artist | None:
    if not (models and models.image_model):
        return None
    designed = base.game.versions.filter(origin__in=[Version.Origin.CREATE, Version.Origin.REMAKE])
    latest = designed.filter(number__lte=base.number).order_by("number").last()
    theme = (latest and latest.details.get("theme")) or base.game.idea or base.game.title
    return Artist(models, theme[:THEME_CHARS], partial(check_allowance, creator))


def check_allowance(creator: User, count: int) -> None:
    if (quota := creator.level.daily_quota) is None:
        return
    today = creator.calls.filter(role="image", job=None, created_at__gte=start_of_today())
    limit, drawn = quota * PICTURES_PER_TASK, today.exclude(cost=0, status="failed").count()
    if drawn + count > limit:
        message = say(
            "You can have {limit} pictures redrawn a day, and have had {drawn}. It starts again at midnight.",
            limit=limit,
            drawn=drawn,
        )
        raise ChangeError(message)
