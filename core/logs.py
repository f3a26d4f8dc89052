"""The log of a server or a worker. It names users and ids, and never quotes the data."""

import logging

log = logging.getLogger("prepwork")


def start_log() -> None:
    """To standard error."""
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    log.addHandler(handler)
    log.setLevel(logging.INFO)
