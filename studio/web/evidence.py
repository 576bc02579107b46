"""Evidence as pages show it. Anything but a picture or JSON goes as plain text, so that a bundle cannot run."""

from pathlib import PurePath

from django.http import Http404, HttpRequest, HttpResponse

from studio.games.evidence import JPEG_START, HasEvidence

CONTENT_TYPES = {".png": "image/png", ".json": "application/json"}


def evidence_or_404(source: HasEvidence, name: str, *, jpeg_will_do: bool = False) -> bytes:
    try:
        return source.read_evidence(name, jpeg_will_do=jpeg_will_do)
    except FileNotFoundError:
        raise Http404 from None


def evidence_response(request: HttpRequest, source: HasEvidence, name: str) -> HttpResponse:
    """An <img> gets a screenshot as it is stored. Anyone else gets the PNG that its name promises."""
    content = evidence_or_404(source, name, jpeg_will_do="image/*" in request.headers.get("Accept", ""))
    by_name = CONTENT_TYPES.get(PurePath(name).suffix, "text/plain; charset=utf-8")
    content_type = "image/jpeg" if content.startswith(JPEG_START) else by_name
    return HttpResponse(content, content_type=content_type, headers={"Vary": "Accept"})
