"""Put a verified copy of every file that data/assets.yml lists into a folder.

`spacy project assets` keeps a file whose checksum is wrong, exits with 0 when a download fails,
and cannot use a local copy.
"""

import hashlib
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Annotated, Any

import requests
import srsly
import typer
from requests.adapters import HTTPAdapter
from urllib3.util import Retry

from spacy_dialcoref.errors import DialcorefError, InputError
from spacy_dialcoref.files import write_file

from .command import run

TIMEOUT_SECONDS = 30
# A busy server is asked again after its Retry-After, or else after 0, 2, 4 ... 120 seconds.
RETRY = Retry(8, connect=2, read=2, status_forcelist=(429, 500, 502, 503, 504), backoff_factor=1)


@dataclass(frozen=True)
class Asset:
    """name: the path below the assets folder, which is also the path below a local source."""

    name: str
    url: str
    digest: str
    optional: bool
    on_request: bool

    def matches(self, content: bytes) -> bool:
        blob_id = hashlib.sha1(b"blob %d\0" % len(content) + content)
        return self.digest in (hashlib.sha256(content).hexdigest(), blob_id.hexdigest())


def read_manifest(path: Path) -> Iterator[Asset]:
    try:
        folders: Any = srsly.read_yaml(path)
        for folder, source in folders.items():
            for kind in ("files", "optional", "on_request"):
                for name, digest in source.get(kind, {}).items():
                    place = PurePosixPath(folder, name)
                    if place.is_absolute() or ".." in place.parts:
                        raise InputError(f"{place} is not inside the assets folder", path)
                    url = f"{source['url']}/{name}"
                    yield Asset(str(place), url, digest, kind == "optional", kind == "on_request")
    except InputError:
        raise
    except (ValueError, KeyError, AttributeError) as error:
        raise InputError(f"cannot read a list of assets: {error}", path) from None


def fetch(asset: Asset, folder: Path, source: Path | None, web: requests.Session | None) -> str:
    """Get one file and say how; or raise, saying why each way failed."""
    target = folder / asset.name
    causes = []
    if target.is_file():
        if asset.matches(target.read_bytes()):
            return "already here"
        # Out of the later steps' way, but kept: someone may have edited it on purpose.
        rejected = target.replace(target.with_name(f"{target.name}.rejected"))
        print(f"{target} has the wrong checksum: moved to {rejected}", file=sys.stderr)
    if source is not None:
        local = source / asset.name
        if local.is_file() and _keep(asset, local.read_bytes(), target):
            return "copied"
        causes.append(f"{local} has the wrong checksum" if local.is_file() else f"not in {source}")
    if web is None:
        raise DialcorefError("; ".join([*causes, "downloading is off"]))
    try:
        response = web.get(asset.url, timeout=TIMEOUT_SECONDS)
        response.raise_for_status()
    except requests.RequestException as error:
        raise DialcorefError("; ".join([*causes, f"{asset.url}: {error}"])) from None
    if not _keep(asset, response.content, target):
        raise DialcorefError("; ".join([*causes, f"{asset.url} has the wrong checksum"]))
    return "downloaded"


def _keep(asset: Asset, content: bytes, target: Path) -> bool:
    if not asset.matches(content):
        return False
    write_file(target, content)
    return True


def main(
    folder: Annotated[Path, typer.Argument(help="Where the files go.")],
    manifest: Path = Path("data/assets.yml"),
    source: Annotated[
        Path | None, typer.Option(envvar="DIALCOREF_DATA", help="A folder of local copies.")
    ] = None,
    offline: Annotated[bool, typer.Option(envvar="DIALCOREF_OFFLINE")] = False,
    ami_train: Annotated[int, typer.Option(max=1, help="1 gets AMI's training file too.")] = 0,
) -> None:
    counts: Counter[str] = Counter()
    web = requests.Session()
    for scheme in ("http://", "https://"):
        web.mount(scheme, HTTPAdapter(max_retries=RETRY))
    for asset in list(read_manifest(manifest)):
        if asset.on_request and not ami_train:
            print(f"{asset.name}: not asked for")
            continue
        try:
            outcome = fetch(asset, folder, source, None if offline else web)
        except DialcorefError as error:
            if asset.optional:
                print(f"{asset.name}: optional, and left out ({error})")
                continue
            raise DialcorefError(
                f"Cannot get {asset.name}: {error}. "
                "DIALCOREF_DATA can name a folder that holds a copy."
            ) from None
        counts[outcome] += 1
        if asset.optional or asset.on_request or outcome == "downloaded":
            print(f"{asset.name}: {outcome}", flush=True)
    summary = ", ".join(f"{count} {outcome}" for outcome, count in counts.items())
    print(f"Verified {counts.total()} file(s) in {folder}: {summary or 'none'}")


if __name__ == "__main__":
    run(main)
