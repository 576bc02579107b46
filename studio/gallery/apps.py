from django.apps import AppConfig

from studio.jobs import hooks


class GalleryConfig(AppConfig):
    name = "studio.gallery"

    def ready(self) -> None:
        hooks.register_kind("review", "studio.gallery.reviewing.run_review")
        hooks.on_job_end("studio.gallery.reviewing.apply_review")
