from django.urls import path

from studio.batches import views
from studio.batches.services import resume_batch, stop_batch

app_name = "batches"
urlpatterns = [
    path("desk/batches/", views.index, name="index"),
    path("desk/batches/<int:batch_id>/", views.batch, name="batch"),
    path("desk/batches/<int:batch_id>/progress", views.progress, name="progress"),
    path("desk/batches/<int:batch_id>/ledger", views.ledger, name="ledger"),
    path("desk/batches/<int:batch_id>/report", views.saved_report, name="report"),
    path("desk/batches/<int:batch_id>/resume", views.act, {"action": resume_batch}, name="resume"),
    path("desk/batches/<int:batch_id>/stop", views.act, {"action": stop_batch}, name="stop"),
]
