from django.urls import path
from django.views.generic import RedirectView

from studio.accounts.access import admin_required
from studio.desk.views import dashboard, jobs, log, people, review, settings

app_name = "desk"
VIEWS = [
    ("", RedirectView.as_view(pattern_name="desk:queue"), "index"),
    ("review/", review.queue, "queue"),
    ("review/<int:version_id>/", review.version, "version"),
    ("review/<int:version_id>/decide/", review.decide, "decide"),
    ("review/unfreeze/", review.unfreeze, "unfreeze"),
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
    ("audit/", log.audit, "audit"),
    ("alerts/<int:alert_id>/dismiss/", log.dismiss, "dismiss"),
]
urlpatterns = [path(route, admin_required(view), name=name) for route, view, name in VIEWS]
