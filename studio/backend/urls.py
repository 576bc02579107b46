from django.urls import path

from studio.backend import pages, views

app_name = "backend"
urlpatterns = [
    path("generate", views.generate, name="generate"),
    path("classify", views.classify, name="classify"),
    path("jobs/<path:trace_id>", views.job, name="job"),
    # The backend sends no header, so its key is in the worker URL. A key in base64 may hold slashes.
    path("worker/<path:key>/jobs/<path:trace_id>", views.job, name="keyed_job"),
    path("worker/<path:key>/generate", views.generate, name="keyed_generate"),
    path("worker/<path:key>/classify", views.classify, name="keyed_classify"),
    path("desk/callbacks/", pages.callbacks, name="callbacks"),
    path("desk/callbacks/<int:callback_id>/body", pages.body, name="callback_body"),
    path("desk/callbacks/<int:callback_id>/resend", pages.resend, name="resend"),
]
