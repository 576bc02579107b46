from django.urls import path

from studio.problems import views

app_name = "problems"
urlpatterns = [
    path("games/<int:game_id>/problems/", views.index, name="index"),
    path("versions/<int:version_id>/problems/", views.report, name="report"),
    path("problems/<int:problem_id>/", views.watch, name="watch"),
    path("problems/<int:problem_id>/viewer/", views.viewer, name="viewer"),
    path("problems/<int:problem_id>/fix/", views.fix, name="fix"),
    path("problems/<int:problem_id>/remove/", views.remove, name="remove"),
    path("g/<slug:slug>/error/", views.met, {"place": "gallery"}, name="met_in_gallery"),
    path("u/<slug:slug>/error/", views.met, {"place": "link"}, name="met_in_link"),
]
