from django.urls import path

from studio.changes import history_views, picture_views, sound_views, views
from studio.changes.editors.views import paste

app_name = "changes"
urlpatterns = [
    path("versions/<int:version_id>/conversation/", views.conversation, name="conversation"),
    path("versions/<int:version_id>/plan/", views.plan, name="plan"),
    path("versions/<int:version_id>/picture/", picture_views.plan_pictures, name="picture"),
    path("versions/<int:version_id>/picture/open/", picture_views.open_picture, name="open_picture"),
    path("versions/<int:version_id>/picture/redraw/", picture_views.redraw, name="redraw"),
    path("versions/<int:version_id>/rules/", views.plan_rules, name="rules"),
    path("versions/<int:version_id>/tune/", views.tune, name="tune"),
    path("versions/<int:version_id>/paste/", paste, name="paste"),
    path("versions/<int:version_id>/sound/", sound_views.plan_sound, name="sound"),
    path("versions/<int:version_id>/preview/", views.preview, name="preview"),
    path("versions/<int:version_id>/go-back/", history_views.go_back, name="go_back"),
    path("plans/<int:turn_id>/confirm/", views.confirm, name="confirm"),
    path("plans/<int:turn_id>/cancel/", views.cancel, name="cancel"),
    path("plans/<int:turn_id>/insist/", views.insist, name="insist"),
    path("job/<int:job_id>/keep/", views.keep, name="keep"),
    path("games/<int:game_id>/history/", history_views.history, name="history"),
    path("games/<int:game_id>/compare/", history_views.compare, name="compare"),
]
