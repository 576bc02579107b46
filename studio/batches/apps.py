from django.apps import AppConfig

from studio.jobs import hooks


class BatchesConfig(AppConfig):
    name = "studio.batches"

    def ready(self) -> None:
        hooks.register_kind("batch", "studio.batches.driver.run_batch")
        hooks.register_kind("batch_idea", "studio.batches.items.run_idea")
        hooks.on_job_end("studio.batches.items.note_ending")
        hooks.on_job_end("studio.batches.evaluation.add_case")
