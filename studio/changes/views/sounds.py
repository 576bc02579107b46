"""Tune's sounds: an upload, or its removal, is proposed as a plan."""

from harness.messages import say
from modify.change import ChangeError, Edit
from modify.sounds import MAX_UPLOAD_BYTES, sound_url
from modify.values.sounds import is_sound
from studio.changes import planning
from studio.changes.views.plans import action, branches
from studio.web.finding import CreatorRequest, own_version


@action
def plan_sound(request: CreatorRequest, version_id: int) -> None:
    base, upload, id = own_version(request, version_id), request.FILES.get("sound"), request.POST.get("key", "")
    if not is_sound(id) or not (upload or "remove" in request.POST):
        raise ChangeError(say("Choose a sound to upload."))
    address = sound_url(upload.name or "", upload.read(MAX_UPLOAD_BYTES + 1), id) if upload else ""
    edit = Edit(kind="asset", id=id, value=address)
    planning.propose_edits(creator=request.user, base=base, edits=[edit], branches=branches(request, base))
