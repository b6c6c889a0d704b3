"""Holds the reader in this folder against `cat --json`: check.py PROGRAM [MORE_RECORDINGS...]"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
READER = [sys.executable, str(HERE / "aarec.py")]
GOLDEN = HERE.parent / "format-1"
REFUSED = {GOLDEN / "newer.aarec", GOLDEN / "unknown-required.aarec"}
EVERYTHING = {
    "blocks": ["HEAD", "KEYF", "TICK", "covr", "crsh", "flds", "indx", "note", "tags", "xtra"],
    "codecs": [0, 1],
    "kinds": list(range(2, 30)),
    "tail_records": [1, 2],
    "aliases": True,
}


def lines_of(command: list[str]) -> list[Any]:
    output = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    return [json.loads(line) for line in output.split("\n") if line]


def main() -> int:
    program, *more = sys.argv[1:]
    golden = [str(path) for path in sorted(set(HERE.parent.glob("format-*/**/*.aarec")) - REFUSED)]
    problems, count = [], 0
    for path in [*golden, *more]:
        expected, actual = lines_of([program, "cat", path, "--all", "--json"]), lines_of([*READER, path])
        count += len(expected)
        if not expected or expected != actual:
            first = next(((a, b) for a, b in zip(expected, actual, strict=False) if a != b), "their lengths")
            problems.append(f"the readers differ on {path}: {first}")
    for refused in REFUSED:
        if subprocess.run([*READER, str(refused)], capture_output=True, check=False).returncode != 2:
            problems.append(f"{refused} was not refused")
    survey = json.loads(
        subprocess.run([*READER, "--survey", *golden], capture_output=True, check=True).stdout
    )
    problems += [
        f"the golden files have the {key} {survey[key]}"
        for key in EVERYTHING
        if survey[key] != EVERYTHING[key]
    ]
    # Whole numbers are shown with and without lanes, and not with every order.
    met = set(survey["encodings"])
    if not (met >= set(range(17)) and met & set(range(33, 37)) and met & set(range(37, 41))):
        problems.append(f"the golden files have the encodings {sorted(met)}")
    for problem in problems:
        print(f"error: {problem}", file=sys.stderr)
    print(f"{count} messages in {len(golden) + len(more)} recordings, {len(problems)} problems")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
