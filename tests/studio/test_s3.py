"""Stores that differ from Amazon's, played by moto behind a strict door."""

import socket
import ssl
import subprocess
import threading

import pytest
from django.core.files.base import ContentFile
from moto.server import create_backend_app
from werkzeug.serving import make_server
from werkzeug.test import Client
from werkzeug.wrappers import Request, Response

from studio.games.s3 import BucketStorage
from tests.support.shared_services import forget_buckets


@pytest.fixture
def store(monkeypatch, tmp_path, request):
    """One that takes the bucket only in the host name or only in the path. On TLS, where boto3 would send chunks."""
    moto = create_backend_app("s3")

    def door(environ, respond):
        seen = Request(environ)
        in_host = seen.host.startswith("games.")
        chunked = "aws-chunked" in seen.headers.get("Content-Encoding", "")
        if chunked or in_host != (request.param == "host"):
            code = "InvalidArgument" if chunked else "SecondLevelDomainForbidden"
            seen.get_data()
            return Response(f"<Error><Code>{code}</Code></Error>", 400 if chunked else 403)(environ, respond)
        path = "/games" * in_host + environ["PATH_INFO"]
        plain = {"HTTP_HOST": "localhost", "PATH_INFO": path, "RAW_URI": path, "REQUEST_URI": path}
        return moto(environ | plain, respond)

    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    names = "subjectAltName=DNS:oss.localhost,DNS:games.oss.localhost"
    command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=oss", "-addext", names]
    subprocess.run([*command, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    (tls := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(certificate, key)
    server = make_server("127.0.0.1", 0, door, threaded=True, ssl_context=tls)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    resolve = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *rest, **options: resolve("127.0.0.1", *rest, **options))
    for name, value in {
        "AWS_ENDPOINT_URL": f"https://oss.localhost:{server.server_port}",
        "AWS_CA_BUNDLE": str(certificate),
        "AWS_ACCESS_KEY_ID": "testing",
        "AWS_SECRET_ACCESS_KEY": "testing",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "no_proxy": "*",
    }.items():
        monkeypatch.setenv(name, value)
    Client(moto).put("/games")
    yield BucketStorage(bucket_name="games", location="studio")
    server.shutdown()
    server.server_close()
    forget_buckets()


@pytest.mark.parametrize("store", ["host", "path"], indirect=True)
def test_files_are_kept_whichever_way_the_store_is_addressed(store):
    name = store.save("blobs/a.png", ContentFile(b"pixels"))

    with store.open(name) as file:
        assert file.read() == b"pixels"
    assert store.listdir("blobs") == ([], ["a.png"])
    store.delete(name)
    assert not store.exists(name)
