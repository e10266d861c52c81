"""The clients that lastgood can connect to."""

from lastgood.clients.claude import Claude
from lastgood.clients.client import Client
from lastgood.clients.codex import Codex
from lastgood.clients.copilot import Copilot
from lastgood.clients.gemini import Gemini
from lastgood.clients.opencode import OpenCode
lazy from lastgood.clients.events import Event

CLIENTS: frozendict[str, Client] = frozendict(
    (client.name, client) for client in (Claude(), Codex(), Gemini(), Copilot(), OpenCode())
)
# The others imitate Claude Code, and Copilot CLI even runs its hooks. So only a payload tells who sent it.
DETECTION_ORDER = ("opencode", "copilot", "gemini", "codex", "claude")


def sender(event: Event) -> Client:
    return next(CLIENTS[name] for name in DETECTION_ORDER if CLIENTS[name].sent(event))
