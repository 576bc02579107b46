from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import include, path, re_path
from django.views.generic import RedirectView

from studio.api import pages
from studio.api.errors import json_endpoint
from studio.api.v1 import api


@json_endpoint
def unknown(request: HttpRequest) -> HttpResponse:
    raise Http404


operations: list[Any] = api.urls[0]
for operation in operations:
    operation.callback = json_endpoint(operation.callback)

keys = [path("", pages.keys, name="keys"), path("<int:key_id>/revoke", pages.revoke, name="revoke")]
urlpatterns = [
    path("keys/", include((keys, "api"))),
    path("api/v1/", login_not_required(RedirectView.as_view(pattern_name="v1:openapi-view")), name="api_home"),
    path("api/v1/", include((operations, "v1"))),
    re_path("^api/v1/.", unknown, name="api_unknown"),
]
