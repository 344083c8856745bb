from tutorgraph.store.s3 import S3Blobs


def test_the_address_for_s3_wins_over_the_one_for_all_services(monkeypatch):
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "key")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "secret")
    monkeypatch.setenv("AWS_ENDPOINT_URL", "http://127.0.0.1:1")
    monkeypatch.setenv("AWS_ENDPOINT_URL_S3", "http://127.0.0.1:2")
    assert S3Blobs("bucket", "")._connected.meta.endpoint_url == "http://127.0.0.1:2"
