"""Holds the public API against docs/api.txt, in which each line is a promise.

It reads rustdoc's pages, since only they show the facade with what it re-exports, and the `--help` of the
programs that it is given. `--update` adds what is new to the file, and never takes a line out.
"""

import argparse
import html
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SNAPSHOT = ROOT / "docs" / "api.txt"
CRATES = ("afteraction", "afteraction_net", "afteraction_bevy")
# Whose types may appear in signatures. Any other crate would tie our releases to its own.
ALLOWED = re.compile(r"(core|alloc|std|serde|serde_core|wgpu|bevy_\w+|afteraction\w*)$")
ITEM_PAGE = re.compile(r"(struct|enum|trait|fn|type|constant|macro)\.(\w+)\.html")
MEMBER = re.compile(
    r'<section id="(?:method|tymethod|variant|impl|associatedtype|associatedconstant)[.-]([^"]*)" '
    r'class="([^"]*)">.*?<h[34] class="code-header">(.*?)</h[34]>'
    r'|<span id="(?:structfield|variant)\.([^"]*)" class="([^"]*)">.*?<code>(.*?)</code>',
    re.DOTALL,
)
LINKED_TYPE = re.compile(r'title="(?:struct|enum|trait) ([\w:]+)"')
INCIDENTAL_IMPL = re.compile(r"impl.* (!\w+|Freeze|Unpin|UnsafeUnpin|\w*UnwindSafe|Structural\w+) for ")


def text_of(markup: str) -> str:
    text = html.unescape(re.sub(r"<[^>]*>", "", markup.replace('<div class="where">', " ")))
    text = " ".join(text.replace("ⓘ", "").split())
    return text.replace("( ", "(").replace(", )", ")").rstrip(",")


def promises_of(item: str, page: str) -> Iterator[tuple[str, str]]:
    """Each promise of an item's page, with its markup."""
    page = page.split('id="blanket-implementations"')[0]
    # A type has these pages' methods through `Deref`, which is a promise of its own.
    page = re.sub(r'<h2 id="deref-methods.*?(?=<h2 id="trait-implementations")', "", page, flags=re.DOTALL)
    declaration = re.findall(r'<pre class="rust item-decl">(.*?)</pre>', page, re.DOTALL)[0]
    declaration = re.sub(r"<summary.*?</summary>", "", declaration)
    whole = text_of(declaration)
    head = whole.split("{")[0].strip()
    if "pub trait " in head:
        # An implementer breaks when one more is required.
        required = re.findall(r'id="(?:tymethod|associatedtype)\.(\w+)" class="method"', page)
        yield f"{item}: {head}, requiring {sorted(required)}", declaration
    elif "non_exhaustive" in head or "private fields" in whole:
        yield f"{item}: {head}", declaration
    else:
        # A match or a literal breaks when it grows, so all of it is one promise.
        yield f"{item}: {whole}", declaration
    for match in MEMBER.finditer(page):
        name, kind, markup = (group for group in match.groups() if group is not None)
        if "trait-impl" not in kind and not INCIDENTAL_IMPL.match(text := text_of(markup)):
            is_inherent_block = kind == "impl" and " for " not in text
            variant = f"{name.split('.')[0]}." if ".field." in name else ""
            if not is_inherent_block:
                yield f"{item}: {variant}{text.partition(' = ')[0] if 'const ' in text else text}", markup


def library(docs: Path) -> tuple[set[str], list[str]]:
    """The promises, and the types in them that users cannot name or that belong to an incidental crate."""
    pages = [(crate, page) for crate in CRATES for page in sorted((docs / crate).glob("*.html"))]
    items = [(crate, found[2], page) for crate, page in pages if (found := ITEM_PAGE.match(page.name))]
    exported = {name for _, name, _ in items}
    promises, leaks = set(), []
    for crate, name, page in items:
        for promise, markup in promises_of(f"{crate}::{name}", page.read_text(encoding="utf-8")):
            paths = [path.split("::") for path in LINKED_TYPE.findall(markup)]
            hidden = [
                "::".join(path)
                for path in paths
                if not ALLOWED.match(path[0])
                or (path[0].startswith("afteraction") and path[-1] not in exported)
            ]
            leaks += [f"{path} in {promise}" for path in hidden]
            promises.add(promise)
    return promises, leaks


def flags(program: Path, command: tuple[str, ...] = ()) -> Iterator[str]:
    arguments = [str(program), *command, "--help"]
    help_text = subprocess.run(arguments, capture_output=True, text=True, check=True).stdout
    title = " ".join(["$", program.stem, *command])
    yield f"{title}: {re.findall(r'Usage: (.*)', help_text)[0].split(' ', 1)[1]}"
    for flag in re.findall(r"^  (?:-\w, |    )--[\w-]+(?: \[?<[^ ]*)?", help_text, re.MULTILINE):
        if not flag.endswith("--help"):
            yield f"{title}: {flag.strip()}"
    listed = re.search(r"^Commands:\n(.*?)\n\n", help_text, re.DOTALL | re.MULTILINE)
    for name in re.findall(r"^  (\S+)", listed[1] if listed else "", re.MULTILINE):
        if name != "help":
            yield from flags(program, (*command, name))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--update", action="store_true", help="add what is new to the snapshot")
    parser.add_argument("docs", type=Path, help="rustdoc's output, built with all features")
    parser.add_argument("programs", type=Path, nargs="+")
    arguments = parser.parse_args()

    present, leaks = library(arguments.docs)
    present.update(line for program in arguments.programs for line in flags(program))
    promised = set(SNAPSHOT.read_text(encoding="utf-8").splitlines())
    if arguments.update:
        promised |= present
        SNAPSHOT.write_text("".join(f"{line}\n" for line in sorted(promised)), encoding="utf-8")
    problems = [
        *(
            f"a broken promise; put it back, and add the new form beside it: {it}"
            for it in promised - present
        ),
        *(f"new; if it is meant to stay for good, run this with --update: {it}" for it in present - promised),
        *(f"a type that is not ours to show; wrap it: {leak}" for leak in leaks),
    ]
    for problem in sorted(problems):
        print(f"error: {problem}", file=sys.stderr)
    print(f"{len(promised)} promises, {len(problems)} problems")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
