from django.apps import AppConfig

from studio.jobs import hooks


class JobsConfig(AppConfig):
    name = "studio.jobs"

    def ready(self) -> None:
        hooks.register_kind("create", "studio.jobs.kinds.run_create")
        hooks.register_kind("check", "studio.jobs.kinds.run_check")
        hooks.run_beside_workers("studio.jobs.upkeep.sweep_forever")
        hooks.run_beside_workers("studio.jobs.upkeep.tidy_forever")
        hooks.run_beside_workers("studio.erasure.erase_forever")
