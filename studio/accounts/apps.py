from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate

FIRST_LEVELS = {"standard": (30, 2), "trial": (5, 1), "pro": (200, 8), "unlimited": (None, None)}


class AccountsConfig(AppConfig):
    name = "studio.accounts"

    def ready(self) -> None:
        post_migrate.connect(self.add_first_levels, sender=self)

    def add_first_levels(self, **_: Any) -> None:
        levels = self.get_model("Level")._default_manager
        if not levels.exists():
            for name, (daily_quota, jobs_at_once) in FIRST_LEVELS.items():
                levels.create(name=name, daily_quota=daily_quota, jobs_at_once=jobs_at_once)
