"""A game, its bots' recordings, and a real SeaweedFS on loopback."""

import json
import os
import shutil
import socket
import subprocess
import time
from pathlib import Path

import boto3
import botocore.config
import botocore.exceptions
import pytest

ROOT = Path(__file__).resolve().parents[2]
CELLAR = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "debug" / "cellar"
KEY, SECRET = "tester", "not-a-secret"
SESSIONS = 1000


def cellar(*arguments, status=(0, 1, 3), **options):
    command = [CELLAR, *map(str, arguments), "--json"]
    ended = subprocess.run(command, check=False, capture_output=True, text=True, timeout=300, **options)
    assert ended.returncode in status, ended.stdout + ended.stderr
    return json.loads(ended.stdout or "null")


def findings(report):
    """All of a report that does not depend on where its source and its folder are."""
    local = {"case_command", "view_command", "example"}
    groups = [
        {key: group[key] for key in group.keys() - local}
        | {key: group["example"][key] for key in ["made_of", "minimized", "inputs", "ticks"]}
        for group in report["groups"]
    ]
    return report["recordings"], report["healthy"], groups


def wait_for(is_ready, what):
    deadline = time.monotonic() + 120
    while not is_ready():
        assert time.monotonic() < deadline, f"{what} has not come"
        time.sleep(0.1)


@pytest.fixture(scope="session")
def sessions(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sessions")
    subprocess.run([CELLAR, "sessions", folder, str(SESSIONS)], check=True, timeout=300)
    return folder


@pytest.fixture(scope="session")
def on_one_machine(sessions, tmp_path_factory):
    report = cellar("triage", sessions, "--out", tmp_path_factory.mktemp("report"))
    assert [group["status"] for group in report["groups"]] == ["recurs"] * 3
    return findings(report)


def free_ports(count):
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [held.getsockname()[1] for held in sockets]
    for held in sockets:
        held.close()
    return ports


def has_made_bucket(client):
    try:
        client.create_bucket(Bucket="playtest")
    except botocore.exceptions.ClientError as error:
        if "BucketAlready" not in str(error):
            return False
    except botocore.exceptions.BotoCoreError:
        return False
    try:
        return bool(client.put_object(Bucket="playtest", Key="ready", Body=b"ready" * 1000))
    except botocore.exceptions.ClientError:
        return False


@pytest.fixture(scope="session")
def bucket(tmp_path_factory):
    """A client of a service that has the bucket `playtest`."""
    if not shutil.which("weed"):
        end = pytest.fail if os.environ.get("AFTERACTION_NEEDS_SERVERS") else pytest.skip
        end("SeaweedFS is not installed")
    folder = tmp_path_factory.mktemp("seaweed")
    credentials = [{"accessKey": KEY, "secretKey": SECRET}]
    identity = {"name": KEY, "credentials": credentials, "actions": ["Admin", "Read", "List", "Write"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    names = [
        f"{server}.port{kind}" for server in ["master", "volume", "filer", "s3"] for kind in ["", ".grpc"]
    ]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    flags = [
        "-ip=127.0.0.1",
        "-ip.bind=127.0.0.1",
        "-dir=.",
        "-s3",
        "-s3.config=s3.json",
        "-s3.port.iceberg=0",
    ]
    flags += ["-master.telemetry=false", "-master.volumeSizeLimitMB=64", "-volume.max=50"]
    flags += [f"-{name}={port}" for name, port in ports.items()]
    with (folder / "log").open("w") as log:
        server = subprocess.Popen(["weed", "server", *flags], cwd=folder, stdout=log, stderr=log)
    try:
        client = boto3.client(
            "s3",
            endpoint_url=f"http://127.0.0.1:{ports['s3.port']}",
            aws_access_key_id=KEY,
            aws_secret_access_key=SECRET,
            region_name="us-east-1",
            config=botocore.config.Config(signature_version="s3v4", retries={"max_attempts": 0}, proxies={}),
        )
        wait_for(lambda: has_made_bucket(client), f"SeaweedFS, whose log is in {folder},")
        yield client
    finally:
        server.kill()
        server.wait()
