"""What the cropper and Tune's pictures need to know of a version."""

from django import template

from generation.art.subjects import is_backdrop, literal_addresses
from modify.pictures import MAX_ATTACHED, MAX_UPLOAD_BYTES
from studio.changes.drawing import has_image_model
from studio.games.models import Version
from studio.jobs.calls import has_model

register = template.Library()
register.simple_tag(has_image_model)


@register.simple_tag
def cropping(version: Version) -> dict[str, object]:
    return {
        "pictures": {key: is_backdrop(key) for key in literal_addresses(version.files)},
        "most_attached": MAX_ATTACHED if has_model() else 0,
        "most_bytes": MAX_UPLOAD_BYTES,
    }
