"""Runs a command against a stand-in for wandb's server on the loopback interface.

Usage: wandb_server.py STATE COMMAND ...

The server holds one run, team/sim/abc123, in STATE. Afterwards this prints what the client sent:
`set FIELD VALUE` for the run's fields (the last config only), `file NAME`, `history STEP KEY`,
and `exit CODE`.
"""

import gzip
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]

PROJECT = {"id": "p", "name": "sim", "entity": {"id": "e", "name": "team"}}
CONFIG = {"rate": {"value": 0.5}, "_wandb": {"value": {"m": [{"1": "loss"}], "code_path": "a.py"}}}
RUN = {
    "id": "stored",
    "name": "abc123",
    "displayName": "training",
    "state": sys.argv[1],
    "project": PROJECT,
    "config": json.dumps(CONFIG),
    "wandbConfig": json.dumps({"t": {"1": [1]}}),
    "summaryMetrics": json.dumps({"loss": 1, "_step": 6}),
    "systemMetrics": "{}",
    "historyTail": json.dumps([json.dumps({"_step": 6, "_runtime": 9})]),
    "eventsTail": "[]",
    "historyLineCount": 7,
    "eventsLineCount": 0,
    "logLineCount": 0,
    "tags": ["best"],
    "sweepName": None,
    "user": {"name": "user", "username": "user"},
}

sent: set[str] = set()


def note_fields(variables: Json) -> None:
    for field, value in variables.items():
        if field == "config" and value:
            sent.difference_update([line for line in sent if line.startswith("set config ")])
            sent.add(f"set config {'as it was' if json.loads(value) == CONFIG else value}")
        elif value:
            sent.add(f"set {field} {value}")


def note_stream(body: Json) -> None:
    if body.get("complete"):
        sent.add(f"exit {body['exitcode']}")
    for line in body.get("files", {}).get("wandb-history.jsonl", {}).get("content", []):
        row = json.loads(line)
        sent.update(f"history {row.get('_step')} {key}" for key in row if key[0] != "_")


def answer(query: str, variables: Json, address: str) -> Json:
    if "upsertBucket(" in query:
        note_fields(variables)
        return {"upsertBucket": {"bucket": RUN, "inserted": False}}
    if "createRunFiles(" in query:
        sent.update(f"file {name}" for name in variables["files"])
        files = [{"name": name, "uploadUrl": f"{address}/upload"} for name in variables["files"]]
        return {"createRunFiles": {"runID": "stored", "uploadHeaders": [], "files": files}}
    if "createArtifact(" in query:
        artifact = {"id": "a", "state": "COMMITTED", "artifactSequence": {"latestArtifact": None}}
        return {"createArtifact": {"artifact": artifact}}
    if "__type(" in query:
        names = [{"name": name} for name in ("serverInfo", "cliVersionInfo")]
        types = ("ProjectType", "RunType", "TypeInfo", "QueryType", "ServerInfoType")
        return {name: {"fields": names, "inputFields": names} for name in types}
    viewer = {"id": "u", "entity": "team", "username": "user", "flags": "{}", "name": "user"}
    viewer |= {"email": "user@example.org"}
    project = {"bucket": RUN, "run": RUN, "internalId": "p", "artifact": None}
    server = {"features": [], "cliVersionInfo": {"max_cli_version": "0.25.1"}}
    return {"viewer": viewer, "model": project, "project": project, "serverInfo": server}


class Handler(BaseHTTPRequestHandler):
    def read(self) -> bytes:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        return gzip.decompress(body) if self.headers.get("Content-Encoding") == "gzip" else body

    def reply(self, value: Json) -> None:
        body = json.dumps(value).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_POST(self) -> None:
        body = json.loads(self.read())
        if self.path.endswith("/file_stream"):
            note_stream(body)
            self.reply({})
        else:
            address = f"http://{self.headers['Host']}"
            self.reply({"data": answer(body["query"], body.get("variables") or {}, address)})

    def do_PUT(self) -> None:
        self.read()
        self.reply({})

    def log_message(self, *args: object) -> None:
        pass


def main() -> int:
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    environment = os.environ | {
        "WANDB_BASE_URL": f"http://127.0.0.1:{server.server_port}",
        "WANDB_API_KEY": "0" * 40,
        "WANDB_MODE": "online",
        "WANDB_ERROR_REPORTING": "false",
        "NO_PROXY": "127.0.0.1",
        "no_proxy": "127.0.0.1",
    }
    status = subprocess.run(sys.argv[2:], env=environment, stdout=sys.stderr, check=False)
    print("\n".join(sorted(sent)))
    return status.returncode


sys.exit(main())
