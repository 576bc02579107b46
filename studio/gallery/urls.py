from django.urls import path

from studio.gallery import views

app_name = "gallery"
urlpatterns = [
    path("gallery/", views.index, name="index"),
    path("g/<slug:slug>/", views.game, name="game"),
    path("g/<slug:slug>/play/", views.play, name="play"),
    path("g/<slug:slug>/thumbnail.png", views.thumbnail, name="thumbnail"),
    path("g/<slug:slug>/rounds/start/", views.start_round, name="start_round"),
    path("g/<slug:slug>/rounds/finish/", views.finish_round, name="finish_round"),
    path("versions/<int:version_id>/publish/", views.publish, name="publish"),
    path("versions/<int:version_id>/withdraw/", views.withdraw, name="withdraw"),
]
