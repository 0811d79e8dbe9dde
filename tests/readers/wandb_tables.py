"""Prints what the offline wandb run below the current folder logged, as the client stored it.

The lines are `run PROJECT ID`, and for each table `KEY STEP ROWS`, then `KEY ROW` for each row,
as a Python dictionary so that the types show.
"""

import json
from collections.abc import Iterator
from pathlib import Path

from wandb.proto.wandb_internal_pb2 import Record
from wandb.sdk.internal.datastore import DataStore


def records(log: Path) -> Iterator[Record]:
    store = DataStore()
    store.open_for_scan(str(log))
    while data := store.scan_data():
        yield Record.FromString(data)


def main() -> None:
    (log,) = Path().glob("wandb/offline-run-*/*.wandb")
    artifacts = {}
    tables = []
    for record in records(log):
        if record.HasField("run"):
            print("run", record.run.project, record.run.run_id)
        for entry in record.artifact.manifest.contents:
            artifacts[entry.path.removesuffix(".table.json")] = Path(entry.local_path)
        tables += [
            (item.nested_key[0], record.history.step.num, json.loads(item.value_json))
            for item in record.history.item
            if item.nested_key[1:] == ["path"]
        ]
    for key, step, path in tables:
        table = json.loads((log.parent / "files" / path).read_text())
        if table["data"] != json.loads(artifacts[key].read_text())["data"]:
            raise SystemExit(f"the run's file and the artifact differ for {key}")
        print(key, step, len(table["data"]))
        for row in table["data"]:
            print(key, dict(zip(table["columns"], row, strict=True)))


main()
