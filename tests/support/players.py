"""A class that plays through a public page, each child in a browser of their own and all at one address."""

from django.test import Client

from studio.gallery import links
from studio.players.models import Scoreboard
from tests.support.forms import OpenPage


def class_link(version, admin, **settings):
    """An open link that asks for nicknames."""
    link = links.share(version=version, by=version.game.owner)
    if link.asked:
        links.approve(submission=link.asked.submission, by=admin)
    Scoreboard.objects.update_or_create(game=version.game, place="link", defaults={"asks_nickname": True, **settings})
    return link.get_absolute_url()


class Child:
    def __init__(self, path, nickname, client=None):
        self.path, self.client = path, client or Client()
        self.page = OpenPage(self.client, path).send(f"{path}join/", nickname=nickname)

    def report(self, best_score="", **fields):
        """As the page's script does. Returns the status."""
        form = next(fields for _, fields in self.page.forms if "player" in fields)
        visit = {"key": "a", "report_number": 1, "rounds": 1, "finished": 1, "level": 0, "level_count": 0}
        return self.client.post(f"{self.path}report/", form | visit | {"best_score": best_score} | fields).status_code
