"""Blobs in S3, or in a store that speaks its protocol."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, cast

from pydantic import AliasChoices, Field, SecretStr

from tutorgraph.settings import Settings, load
from tutorgraph.store.failures import BlobError, MissingBlobError

if TYPE_CHECKING:
    from types_boto3_s3 import S3Client

_READ_SECONDS = 5


class _Aws(Settings):
    """boto3 does not read `.env`. What is not set here, it looks for in its usual places."""

    aws_endpoint: str | None = Field(
        None, validation_alias=AliasChoices("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL")
    )
    aws_region: str | None = Field(None, validation_alias="AWS_DEFAULT_REGION")
    aws_key: str | None = Field(None, validation_alias="AWS_ACCESS_KEY_ID")
    aws_secret: SecretStr | None = Field(None, validation_alias="AWS_SECRET_ACCESS_KEY")
    aws_token: SecretStr | None = Field(None, validation_alias="AWS_SESSION_TOKEN")


class S3Blobs:
    def __init__(self, bucket: str, prefix: str) -> None:
        self._bucket = bucket
        self._prefix = f"{prefix}/" if prefix else ""
        self._aws = load(_Aws)

    def put(self, key: str, content: bytes, *, derived: bool = False) -> None:
        with self._client(key) as client:
            client.put_object(Bucket=self._bucket, Key=self._prefix + key, Body=content)

    def get(self, key: str) -> bytes:
        with self._client(key) as client:
            return client.get_object(Bucket=self._bucket, Key=self._prefix + key)["Body"].read()

    def delete(self, key: str) -> None:
        with self._client(key) as client:
            client.delete_object(Bucket=self._bucket, Key=self._prefix + key)

    def under(self, prefix: str) -> Iterator[str]:
        with self._client(prefix) as client:
            pages = client.get_paginator("list_objects_v2")
            for page in pages.paginate(Bucket=self._bucket, Prefix=self._prefix + prefix):
                keys = (entry["Key"] for entry in page.get("Contents", []))
                yield from (key.removeprefix(self._prefix) for key in keys if key[-1] != "/")

    def where(self, key: str) -> str:
        return f"s3://{self._bucket}/{self._prefix}{key}"

    def with_prefix(self, name: str) -> S3Blobs:
        return S3Blobs(self._bucket, self._prefix + name)

    @cached_property
    def _connected(self) -> S3Client:
        import boto3
        from botocore.config import Config

        config = Config(
            # A turn waits on these calls, and by default each may take three minutes.
            connect_timeout=2,
            read_timeout=_READ_SECONDS,
            retries={"mode": "standard", "total_max_attempts": 2},
            max_pool_connections=32,
            # Some compatible stores refuse the checksum trailer. A text's key is its checksum.
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
        )
        aws = self._aws
        secret, token = (
            one.get_secret_value() if one else None for one in (aws.aws_secret, aws.aws_token)
        )
        session = boto3.Session(aws.aws_key, secret, token, aws.aws_region)
        return cast("S3Client", session.client("s3", endpoint_url=aws.aws_endpoint, config=config))

    @contextmanager
    def _client(self, key: str) -> Iterator[S3Client]:
        from botocore.exceptions import BotoCoreError, ClientError

        try:
            yield self._connected
        except ClientError as error:
            if (code := error.response.get("Error", {}).get("Code")) == "NoSuchKey":
                raise MissingBlobError(self.where(key)) from None
            raise self._failure(str(code)) from None
        except (BotoCoreError, ValueError) as error:  # their messages quote the endpoint's URL
            raise self._failure(type(error).__name__) from None

    def _failure(self, reason: str) -> BlobError:
        return BlobError(
            f"The blob store at {self.where('')} failed: {reason}. "
            "Check the server, TUTOR_BLOB_URL and the AWS_ variables, then try again."
        )
