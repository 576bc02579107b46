from django.apps import AppConfig
from django.db.models.signals import post_save

from studio.jobs import hooks


class DeskConfig(AppConfig):
    name = "studio.desk"

    def ready(self) -> None:
        from studio.desk.tallies import tally_call

        hooks.on_job_end("studio.desk.tallies.tally_job")
        post_save.connect(tally_call, sender="jobs.ModelCall")
