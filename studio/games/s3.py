"""Django's S3 storage, in the dialect that Amazon, Alibaba OSS, Tencent COS and MinIO all take."""

from contextlib import suppress
from typing import Any

from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from storages.backends.s3 import S3Storage

PLAIN = Config(
    # Otherwise each upload is sent as aws-chunked with a trailing checksum, which only some stores know.
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
    connect_timeout=5,
    read_timeout=20,
    retries={"mode": "standard", "total_max_attempts": 3},
)
BUCKET_IN_HOST = PLAIN.merge(Config(s3={"addressing_style": "virtual"}))


class BucketStorage(S3Storage):
    """Some stores want the bucket in the path and some in the host name, so the first use finds out which."""

    settled = False

    def __init__(self, **settings: Any) -> None:
        super().__init__(client_config=PLAIN, **settings)

    @property
    def bucket(self) -> Any:
        if not self.settled:
            self.client_config, self.settled = self.working_config(), True
        return super().bucket

    def working_config(self) -> Config:
        try:
            self.list_one(PLAIN)
        except ClientError as refusal:
            with suppress(ClientError, BotoCoreError):
                self.list_one(BUCKET_IN_HOST)
                return BUCKET_IN_HOST
            # A key that may not list can still be good for reading and writing.
            if refusal.response["Error"].get("Code") != "AccessDenied":
                raise
        return PLAIN

    def list_one(self, config: Config) -> None:
        client = self._create_session().client("s3", config=config)
        client.list_objects(Bucket=self.bucket_name, Prefix=self.location, MaxKeys=1)
