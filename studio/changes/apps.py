from django.apps import AppConfig

from studio.jobs import hooks


class ChangesConfig(AppConfig):
    name = "studio.changes"

    def ready(self) -> None:
        hooks.register_kind("change", "studio.changes.jobs.run_change")
