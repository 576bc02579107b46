from django.urls import path

from studio.changes.editors.views import paste
from studio.changes.views import assets, history, pictures, plans, sounds

app_name = "changes"
urlpatterns = [
    path("versions/<int:version_id>/conversation/", plans.conversation, name="conversation"),
    path("versions/<int:version_id>/plan/", plans.plan, name="plan"),
    path("versions/<int:version_id>/picture/", pictures.plan_pictures, name="picture"),
    path("versions/<int:version_id>/picture/open/", pictures.open_picture, name="open_picture"),
    path("versions/<int:version_id>/picture/redraw/", pictures.redraw, name="redraw"),
    path("versions/<int:version_id>/rules/", plans.plan_rules, name="rules"),
    path("versions/<int:version_id>/tune/", plans.tune, name="tune"),
    path("versions/<int:version_id>/paste/", paste, name="paste"),
    path("versions/<int:version_id>/sound/", sounds.plan_sound, name="sound"),
    path("versions/<int:version_id>/preview/", plans.preview, name="preview"),
    path("versions/<int:version_id>/asset/", assets.of_version, name="asset"),
    path("plans/<int:turn_id>/asset/", assets.of_plan, name="planned_asset"),
    path("versions/<int:version_id>/go-back/", history.go_back, name="go_back"),
    path("plans/<int:turn_id>/confirm/", plans.confirm, name="confirm"),
    path("plans/<int:turn_id>/cancel/", plans.cancel, name="cancel"),
    path("plans/<int:turn_id>/insist/", plans.insist, name="insist"),
    path("job/<int:job_id>/keep/", plans.keep, name="keep"),
    path("games/<int:game_id>/history/", history.history, name="history"),
    path("games/<int:game_id>/compare/", history.compare, name="compare"),
]
