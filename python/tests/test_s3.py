"""The game's commands on a real S3 service, through a relay that counts requests and fails some."""

import contextlib
import http.client
import http.server
import json
import os
import shutil
import subprocess
import threading

import pytest
from conftest import CELLAR, KEY, SECRET, SESSIONS, cellar, findings


@contextlib.contextmanager
def serving(answer):
    """`answer` gives a request's status, headers and body."""

    class Handler(http.server.BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def respond(self):
            status, headers, body = answer(self)
            self.send_response_only(status)
            for name, value in ({"Content-Length": len(body)} | headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        do_GET = do_HEAD = do_POST = respond

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


class Relay:
    def __init__(self, endpoint):
        self.host = endpoint.removeprefix("http://")
        self.paths = []
        self.bytes = 0
        self.fails_first_tries = False

    def answer(self, request):
        asked = (request.command, request.path, request.headers["Range"])
        is_first_try = asked not in self.paths
        self.paths.append(asked)
        if self.fails_first_tries and is_first_try:
            return 503, {}, b""
        with contextlib.closing(http.client.HTTPConnection(self.host, timeout=60)) as service:
            service.request(request.command, request.path, headers=dict(request.headers))
            response = service.getresponse()
            body = response.read()
        self.bytes += len(body)
        return (
            response.status,
            {key: it for key, it in response.getheaders() if key != "Transfer-Encoding"},
            body,
        )

    def run(self, *arguments, **options):
        return cellar(*arguments, env=self.environment, **options)


@pytest.fixture
def relay(bucket):
    relay = Relay(bucket.meta.endpoint_url)
    with serving(relay.answer) as address:
        relay.environment = {
            "PATH": os.environ["PATH"],
            "AWS_ACCESS_KEY_ID": KEY,
            "AWS_SECRET_ACCESS_KEY": SECRET,
            "AWS_ENDPOINT_URL": address,
            "AWS_ALLOW_HTTP": "true",
        }
        yield relay


@pytest.fixture(scope="module")
def weekend(bucket, sessions):
    for file in sessions.iterdir():
        bucket.put_object(Bucket="playtest", Key=f"weekend/{file.name}", Body=file.read_bytes())
    # These push the listing past one page, and lie beside the prefix.
    for key in ["weekend/a-note.txt", "weekend/b-note.txt", "weekend-2/session.aarec"]:
        bucket.put_object(Bucket="playtest", Key=key, Body=b"no recording")
    return "s3://playtest/weekend"


def test_triage_finds_in_a_bucket_what_it_finds_in_a_folder(relay, weekend, on_one_machine, tmp_path):
    report = relay.run("triage", weekend, "--out", tmp_path)
    assert findings(report) == on_one_machine
    assert (report["recordings"], report["other_files"]) == (SESSIONS, 2)
    assert any("continuation-token" in path for _, path, _ in relay.paths)

    relay.paths.clear()
    assert findings(relay.run("triage", weekend, "--out", tmp_path)) == on_one_machine
    assert len(relay.paths) < 5


def test_info_and_a_seek_fetch_a_small_share_of_a_long_recording(relay, bucket, tmp_path):
    steps = [f'{{"tick":{tick},"type":"chat","value":"{os.urandom(40).hex()}"}}' for tick in range(60_000)]
    (tmp_path / "talk.jsonl").write_text("\n".join(steps))
    file = tmp_path / "long.aarec"
    cellar("record", "--inputs", tmp_path / "talk.jsonl", "--hashes-only", "-o", file)
    bucket.put_object(Bucket="playtest", Key="long run+1.aarec", Body=file.read_bytes())
    address = "s3://playtest/long run+1.aarec"

    assert relay.run("info", address)["id"] == cellar("info", file)["id"]
    assert 0 < relay.bytes < file.stat().st_size / 20
    relay.bytes = 0
    assert relay.run("state", address, "--tick", 41_234) == cellar("state", file, "--tick", 41_234)
    assert 0 < relay.bytes < file.stat().st_size / 10


def test_a_ring_and_a_lone_tail_are_not_passed_over(relay, bucket, tmp_path):
    for key in ["a.aarec.ring/0.segment", "a.aarec.ring/tail", "b.aarec.tail"]:
        bucket.put_object(Bucket="playtest", Key=f"remains/{key}", Body=b"remains")
    [group] = relay.run("triage", "s3://playtest/remains", "--out", tmp_path, status=[3])["groups"]
    assert group["files"] == ["a.aarec.ring", "b.aarec.tail"]


def test_a_request_that_fails_once_is_made_again(relay, bucket, sessions):
    bucket.put_object(Bucket="playtest", Key="few/one.aarec", Body=min(sessions.iterdir()).read_bytes())
    relay.fails_first_tries = True
    assert len(relay.run("info", "s3://playtest/few/", status=[0])["recordings"]) == 1
    assert len(relay.paths) >= 2 * len(set(relay.paths))


@pytest.mark.parametrize(
    ("address", "secret", "cause"),
    [
        ("s3://playtest/weekend", "wrong", "AWS_SECRET_ACCESS_KEY"),
        ("s3://playtest/weekday", SECRET, "no recording"),
        ("s3://missing/weekend", SECRET, "no such"),
    ],
)
def test_a_source_that_cannot_be_read_is_no_clean_bill(relay, weekend, tmp_path, address, secret, cause):
    environment = relay.environment | {"AWS_SECRET_ACCESS_KEY": secret}
    command = [CELLAR, "triage", address, "--out", tmp_path]
    ended = subprocess.run(command, env=environment, check=False, capture_output=True, text=True, timeout=60)
    assert ended.returncode == 2
    assert cause in ended.stderr


def test_a_crash_goes_to_a_presigned_address_and_recurs_from_there(relay, bucket, sessions, tmp_path):
    crashed = next(it["file"] for it in cellar("info", sessions)["recordings"] if it["crash"])
    ring = shutil.copy(crashed, tmp_path / "crash.aarec")
    spoil = ["0"]

    def sign(request):
        name = json.loads(request.rfile.read(int(request.headers["Content-Length"])))["name"]
        url = bucket.generate_presigned_url("put_object", {"Bucket": "playtest", "Key": f"inbox/{name}"})
        return 200, {}, (url + "".join(spoil)).encode()

    with serving(sign) as server:
        refused = subprocess.run(
            [CELLAR, "send", ring, server], check=False, capture_output=True, text=True, timeout=60
        )
        assert "403" in refused.stderr and ring.exists()
        spoil.clear()
        subprocess.run([CELLAR, "send", ring, server], check=True, timeout=60)
    assert not ring.exists()
    [group] = relay.run("triage", "s3://playtest/inbox", "--out", tmp_path / "report")["groups"]
    assert (group["status"], group["count"]) == ("recurs", 1)
