from django.urls import URLPattern, URLResolver, include, path

from studio.gallery import public, sharing_views, views

PUBLIC_PAGE = [
    path("", public.game, name="game"),
    path("play/", public.play, name="play"),
    path("preview.jpg", public.preview, name="preview"),
    path("join/", public.join, name="join"),
    path("leave/", public.leave, name="leave"),
    path("report/", public.report, name="report"),
    path("top-ten/", public.top_ten_list, name="top_ten"),
]
GALLERY: list[URLPattern | URLResolver] = [
    path("gallery/", views.index, name="index"),
    path("g/<slug:slug>/", include(PUBLIC_PAGE)),
    path("g/<slug:slug>/thumbnail.png", views.thumbnail, name="thumbnail"),
    path("g/<slug:slug>/rounds/start/", views.start_round, name="start_round"),
    path("g/<slug:slug>/rounds/finish/", views.finish_round, name="finish_round"),
    path("versions/<int:version_id>/publish/", views.publish, name="publish"),
    path("versions/<int:version_id>/withdraw/", views.withdraw, name="withdraw"),
    path("versions/<int:version_id>/share/", sharing_views.share, name="share"),
    path("games/<int:game_id>/revoke/", sharing_views.revoke, name="revoke"),
    path("games/<int:game_id>/players/", sharing_views.players, name="players"),
    path("games/<int:game_id>/players/results.csv", sharing_views.results_file, name="results"),
    path("games/<int:game_id>/players/nicknames/", sharing_views.set_nicknames, name="nicknames"),
    path("games/<int:game_id>/players/remove/", sharing_views.remove_players, name="remove_players"),
]
urlpatterns = [path("", include((GALLERY, "gallery"))), path("u/<slug:slug>/", include((PUBLIC_PAGE, "link")))]
