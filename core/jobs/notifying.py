"""Telling someone that an unattended run failed or was held."""

import json
import os
import re
import smtplib
import ssl
from contextlib import closing
from email.message import EmailMessage
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from urllib.parse import unquote, urlsplit

from ..catalog.tables import Dataset, Flow, Job, Status
from ..errors import PrepworkError
from .team import Team

_TIMEOUT_SECONDS = 10


def check_addresses(webhook: str, email: str, team: Team | None) -> None:
    if webhook and not re.fullmatch(r"https?://[\w.\[\]:-]+(/[!-~]*)?", webhook):
        raise PrepworkError("A webhook's address looks like https://example.com/hook.")
    if team:
        team.check_webhook(webhook)
    if email and not re.fullmatch(r"[\w.+'-]+@[\w.-]+", email):
        raise PrepworkError(f'"{email}" is not an email address.')
    if email and "PREPWORK_SMTP_URL" not in os.environ:
        raise PrepworkError(
            "To send email, start Prepwork with PREPWORK_SMTP_URL set to smtp://user:password@host:587."
        )


def notify(flow: Flow, dataset: Dataset, job: Job, cause: str, team: Team | None) -> list[str]:
    """Returns what could not be sent. The addresses may hold secrets, so they are not repeated there."""
    outcome = "was held" if job.status == Status.HELD else "failed"
    subject = f'Prepwork: the {job.trigger} of "{dataset.name}" in "{flow.name}" {outcome}'
    facts = {"text": f"{subject}. {cause}".strip(), "flow": flow.name, "dataset": dataset.name, "job": job.id}
    problems = []
    for what, address, send in (("webhook", flow.webhook, _post), ("email", flow.email, _mail)):
        try:
            if team and send is _post:
                team.check_webhook(address)
            if address:
                send(address, subject, facts)
        except (OSError, HTTPException, ValueError, PrepworkError) as error:
            problems.append(f"The {what} about this failure could not be sent: {str(error).rstrip('.')}.")
    return problems


def _post(address: str, _subject: str, facts: dict[str, object]) -> None:
    url = urlsplit(address)
    connection = (HTTPSConnection if url.scheme == "https" else HTTPConnection)(url.netloc, timeout=_TIMEOUT_SECONDS)
    with closing(connection):
        path = url._replace(scheme="", netloc="").geturl() or "/"
        connection.request("POST", path, json.dumps(facts), {"Content-Type": "application/json"})
        if (status := connection.getresponse().status) >= 300:
            raise HTTPException(f"it answered {status}")


def _mail(address: str, subject: str, facts: dict[str, object]) -> None:
    url = urlsplit(os.environ.get("PREPWORK_SMTP_URL", ""))
    if not url.hostname:
        raise ValueError("PREPWORK_SMTP_URL is not set")
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = os.environ.get("PREPWORK_SMTP_FROM", address), address, subject
    message.set_content(f"{facts['text']}\n\nSee job {facts['job']} on the Jobs page.")
    with smtplib.SMTP(url.hostname, url.port or 587, timeout=_TIMEOUT_SECONDS) as server:
        if url.username:  # a password never travels in the clear
            server.starttls(context=ssl.create_default_context())
            server.login(unquote(url.username), unquote(url.password or ""))
        server.send_message(message)
