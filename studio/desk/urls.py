from django.urls import path
from django.views.generic import RedirectView

from studio.accounts.access import admin_required
from studio.desk.views import audit, dashboard, jobs, people, settings, submissions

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
    ("settings/", settings.settings, "settings"),
    ("settings/levels/", settings.levels, "levels"),
    ("audit/", audit.audit, "audit"),
    ("alerts/<int:alert_id>/dismiss/", audit.dismiss, "dismiss"),
]
urlpatterns = [path(route, admin_required(view), name=name) for route, view, name in VIEWS]
