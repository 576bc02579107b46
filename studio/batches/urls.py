from django.urls import path

from studio.accounts.access import admin_required
from studio.batches import views
from studio.batches.services import resume_batch, stop_batch

app_name = "batches"
urlpatterns = [
    path("desk/batches/", admin_required(views.index), name="index"),
    path("desk/batches/<int:batch_id>/", admin_required(views.batch), name="batch"),
    path("desk/batches/<int:batch_id>/ledger", admin_required(views.ledger), name="ledger"),
    path("desk/batches/<int:batch_id>/report", admin_required(views.saved_report), name="report"),
    path("desk/batches/<int:batch_id>/resume", admin_required(views.act), {"action": resume_batch}, name="resume"),
    path("desk/batches/<int:batch_id>/stop", admin_required(views.act), {"action": stop_batch}, name="stop"),
]
