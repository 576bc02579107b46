from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path
from django.views.i18n import set_language

from studio.web.views import account, create, game, job, library, playing, source

app_name = "web"
VERSION = "versions/<int:version_id>/"
STEP = "job/<int:job_id>/steps/<int:number>/"

urlpatterns = [
    path("", create.create, name="create"),
    path("sign-in/", account.sign_in, name="sign_in"),
    path("sign-out/", login_not_required(LogoutView.as_view(next_page="web:sign_in")), name="sign_out"),
    path("password/<uidb64>/<token>/", account.set_password, name="set_password"),
    path("language/", login_not_required(set_language), name="language"),
    path("usage/", library.usage, name="usage"),
    path("import/", source.import_zip, name="import"),
    path("games/", library.games, name="games"),
    path("games/<int:game_id>/", game.game, name="game"),
    path("games/<int:game_id>/rename/", library.rename, name="rename"),
    path("games/<int:game_id>/delete/", library.delete, name="delete"),
    path("games/<int:game_id>/remix/", library.remix, name="remix"),
    path(f"{VERSION}play/", playing.play, name="play"),
    path(f"{VERSION}replay/", playing.replay, name="replay"),
    path(f"{VERSION}replay/viewer/", playing.replay_viewer, name="replay_viewer"),
    path(f"{VERSION}evidence/<name>", playing.evidence, name="evidence"),
    path(f"{VERSION}edit/", source.edit_version, name="edit"),
    path(f"{VERSION}game.html", game.download_html, name="download_html"),
    path(f"{VERSION}game.zip", game.download_zip, name="download_zip"),
    path("job/<int:job_id>/", job.job, name="job"),
    path("job/<int:job_id>/cancel/", job.cancel, name="cancel"),
    path("job/<int:job_id>/retry/", job.retry, name="retry"),
    path("job/<int:job_id>/edit/", source.edit_again, name="edit_again"),
    path(f"{STEP}play/", playing.play, name="step_play"),
    path(f"{STEP}replay/", playing.replay, name="step_replay"),
    path(f"{STEP}replay/viewer/", playing.replay_viewer, name="step_replay_viewer"),
    path(f"{STEP}evidence/<name>", playing.evidence, name="step_evidence"),
]
