from django.urls import include, path

from studio.desk.metrics import metrics
from studio.health import healthz

handler500 = "studio.health.failure_page"
urlpatterns = [
    path("healthz", healthz),
    path("metrics", metrics, name="metrics"),
    path("", include("studio.backend.urls")),
    path("", include("studio.api.urls")),
    path("", include("studio.web.urls")),
    path("", include("studio.changes.urls")),
    path("", include("studio.gallery.urls")),
    path("", include("studio.problems.urls")),
    path("", include("studio.batches.urls")),
    path("desk/", include("studio.desk.urls")),
]
