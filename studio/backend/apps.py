from django.apps import AppConfig

from studio.jobs import hooks


class BackendConfig(AppConfig):
    name = "studio.backend"

    def ready(self) -> None:
        hooks.on_job_end("studio.backend.results.write_callback")
        hooks.run_beside_workers("studio.backend.delivery.deliver_forever")
