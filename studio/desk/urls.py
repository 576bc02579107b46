from django.urls import path
from django.views.generic import RedirectView

from studio.accounts.access import admin_required
from studio.desk.views import audit, dashboard, jobs, models, people, settings, submissions

app_name = "desk"
VIEWS = [
    ("", RedirectView.as_view(pattern_name="desk:queue"), "index"),
    ("review/", submissions.queue, "queue"),
    ("review/<int:version_id>/", submissions.version, "version"),
    ("review/<int:version_id>/decide/", submissions.decide, "decide"),
    ("review/unfreeze/", submissions.unfreeze, "unfreeze"),
    ("jobs/", jobs.jobs, "jobs"),
    ("jobs/<int:job_id>/", jobs.job, "job"),
    ("jobs/<int:job_id>/rerun/", jobs.rerun, "rerun"),
    ("jobs/<int:job_id>/cancel/", jobs.cancel, "cancel"),
    ("calls/", jobs.calls, "calls"),
    ("calls/<int:call_id>/", jobs.call, "call"),
    ("dashboard/", dashboard.dashboard, "dashboard"),
    ("people/", people.people, "people"),
    ("people/<int:user_id>/", people.person, "person"),
    ("people/<int:user_id>/link/", people.new_link, "new_link"),
    ("models/", models.page, "models"),
    ("models/connect/", models.connect, "connect_endpoint"),
    ("models/endpoints/<int:endpoint_id>/add/", models.add, "add_model"),
    ("models/endpoints/<int:endpoint_id>/remove/", models.remove, "remove_endpoint"),
    ("models/<int:model_id>/", models.edit, "edit_model"),
    ("models/<int:model_id>/remove/", models.remove, "remove_model"),
    ("models/roles/", models.roles, "model_roles"),
    ("models/test/", models.test, "test_model"),
    ("models/try/", models.trial, "try_model"),
    ("settings/", settings.settings, "settings"),
    ("settings/levels/", settings.levels, "levels"),
    ("audit/", audit.audit, "audit"),
    ("alerts/<int:alert_id>/dismiss/", audit.dismiss, "dismiss"),
]
urlpatterns = [path(route, admin_required(view), name=name) for route, view, name in VIEWS]
