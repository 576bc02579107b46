import os

from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "studio.settings")
pages = get_asgi_application()

# These import models, so Django must be set up first.
from channels.routing import ProtocolTypeRouter, URLRouter  # noqa: E402
from channels.sessions import CookieMiddleware  # noqa: E402

from studio.api import sockets as api_sockets  # noqa: E402
from studio.server.guards import otherwise, refuse_socket, same_origin_only  # noqa: E402
from studio.web import sockets as page_sockets  # noqa: E402

# A page's socket is known by its cookie, so it must come from our own pages. The API's socket brings a key.
page_router = URLRouter([*page_sockets.websocket_urlpatterns, otherwise(refuse_socket)])
sockets = URLRouter([*api_sockets.websocket_urlpatterns, otherwise(same_origin_only(CookieMiddleware(page_router)))])
application = ProtocolTypeRouter({"http": pages, "websocket": sockets})
