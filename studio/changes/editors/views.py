"""The request by which a table has a paste read. Nothing is stored."""

from django.http import HttpResponse, JsonResponse
from django.views.decorators.http import require_POST

from harness.messages import say
from modify.change import ChangeError
from modify.values.constants import find_constant
from studio.changes.controls import control_of
from studio.changes.editors.pasting import read_paste
from studio.changes.views.plans import explaining
from studio.web.finding import CreatorRequest, number_in, own_version
from studio.web.wording import translate


@explaining
@require_POST
def paste(request: CreatorRequest, version_id: int) -> HttpResponse:
    """`text` as rows for the list `id`, from its `column` on."""
    constant = find_constant(own_version(request, version_id).files, "level", request.POST.get("id", ""))
    columns = control_of(constant).columns[number_in(request.POST.get("column")) or 0 :]
    if not columns:
        raise ChangeError(say("{name} is not a table.", name=constant.name))
    found = read_paste(request.POST.get("text", ""), columns, find_headings="whole" not in request.POST)
    return JsonResponse(
        {"rows": found.rows, "notes": [*map(translate, found.notes)], "hasHeadings": found.has_headings}
    )
