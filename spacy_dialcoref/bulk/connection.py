"""Starting or joining a Ray cluster for the length of one command."""

import logging
import os
import secrets
import site
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from ..errors import DialcorefError, warn

_HOME = "USERPROFILE" if os.name == "nt" else "HOME"


@contextmanager
def connected(address: str, *, workers: int, use_gpu: bool) -> Iterator[None]:
    """Keep Ray quiet meanwhile, and turn each of its errors into one message."""
    if not find_spec("ray"):
        raise DialcorefError("--ray needs Ray: pip install 'en-dialcoref[ray]'")
    with local_cluster() if address == "local" else _joined(address):
        import ray

        ray.data.DataContext.get_current().enable_progress_bars = False
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        unit = "GPU" if use_gpu else "CPU"
        room = int(ray.cluster_resources().get(unit, 0))
        if room < workers:
            warn(f"the cluster has only {room} {unit}(s); waiting for more")
        try:
            yield
        except ray.exceptions.RayError as error:
            raise DialcorefError(f"Ray gave up: {str(error).strip().splitlines()[-1]}") from None


@contextmanager
def local_cluster(**options: Any) -> Iterator[str]:
    """A cluster of this machine that listens on loopback and contacts nothing. Gives its address.

    Ray reads some of these settings on import, so it must not have been imported yet.
    """
    if tuple(map(int, version("ray").split(".")[:2])) < (2, 52):
        # An older one ignores RAY_AUTH_MODE.
        raise DialcorefError(
            "--ray local needs Ray 2.52 or later, to keep this machine's other users out of the "
            "cluster: pip install -U 'ray[data]'"
        )
    settings = {
        "RAY_USAGE_STATS_ENABLED": "0",
        # On any system: use loopback, and do not look for the outward address.
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        # Other users of the machine can reach loopback too.
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": os.environ.get("RAY_AUTH_TOKEN") or secrets.token_hex(32),
        "PYTHONUSERBASE": site.getuserbase(),
    }
    with TemporaryDirectory() as home, patch.dict(os.environ, settings), ExitStack() as stack:
        # Without this file in its home, Ray asks the clouds' metadata services where it is, even
        # with usage statistics off. The workers get the real home, for the encoder's cache.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        options["runtime_env"] = {"env_vars": {_HOME: str(Path.home())}}
        # Ray asks those services about any TPU that it finds.
        options |= {"resources": {"TPU": 0}, "include_dashboard": False}
        with patch.dict(os.environ, {_HOME: home}):
            found = stack.enter_context(_joined("local", _node_ip_address="127.0.0.1", **options))
        yield found


@contextmanager
def _joined(address: str, **options: Any) -> Iterator[str]:
    import ray

    try:
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR, **options)
    except (ConnectionError, ValueError) as error:
        raise DialcorefError(f"cannot reach the Ray cluster {address!r}: {error}") from None
    try:
        yield ray.get_runtime_context().gcs_address
    finally:
        ray.shutdown()
