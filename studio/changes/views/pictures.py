"""The requests that bring pictures to a game: opening one for the cropper, replacing several, and redrawing one."""

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpResponse
from django.views.decorators.http import require_POST

from harness.messages import say
from modify.change import MAX_EDITS, ChangeError, Edit
from modify.pictures import MAX_UPLOAD_BYTES, for_cropping, sprite_url
from modify.plans.pictures import NO_IMAGE_MODEL
from modify.values.constants import find_constant
from studio.changes import planning
from studio.changes.drawing import has_image_model
from studio.changes.views.plans import action, branches, explaining
from studio.web.finding import CreatorRequest, own_version


def uploads(request: CreatorRequest) -> list[UploadedFile]:
    if not (files := request.FILES.getlist("picture")):
        raise ChangeError(say("Choose a picture to upload."))
    return files


def name_and_content(upload: UploadedFile) -> tuple[str, bytes]:
    return upload.name or "", upload.read(MAX_UPLOAD_BYTES + 1)


@explaining
@require_POST
def open_picture(request: CreatorRequest, version_id: int) -> HttpResponse:
    """An upload as a data: URL that every browser can show, since few read HEIC. Nothing is stored."""
    own_version(request, version_id)
    address = for_cropping(*name_and_content(uploads(request)[0]), without_background="cut" in request.POST)
    return HttpResponse(address, content_type="text/plain")


@action
def plan_pictures(request: CreatorRequest, version_id: int) -> None:
    """Each `picture` replaces the `key` in the same place."""
    base, files, keys = own_version(request, version_id), uploads(request), request.POST.getlist("key")
    if len(keys) != len(files):
        raise ChangeError(say("Choose which picture each upload replaces."))
    if len(keys) > MAX_EDITS:
        raise ChangeError(say("One change may hold up to {limit} values.", limit=MAX_EDITS))
    edits = [
        Edit(kind="asset", id=key, value=sprite_url(*name_and_content(upload), key=key))
        for key, upload in zip(keys, files, strict=True)
    ]
    planning.propose_edits(creator=request.user, base=base, edits=edits, branches=branches(request, base))


@action
def redraw(request: CreatorRequest, version_id: int) -> None:
    base, key = own_version(request, version_id), request.POST.get("key", "")
    if not has_image_model():
        raise ChangeError(NO_IMAGE_MODEL)
    find_constant(base.files, "asset", key)
    words = request.POST.get("words", "")
    planning.propose(
        creator=request.user, base=base, words=words, redraw=key, branches=branches(request, base), wait=False
    )
