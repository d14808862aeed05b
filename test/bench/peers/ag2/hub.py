"""Usage: hub.py envelopes|records COUNT FOLDER. Prints the microseconds that Python AG2's telemetry takes for each."""

import asyncio
import sys
import time

from ag2.knowledge import DiskKnowledgeStore
from ag2.network import Hub, HubClient, LocalLink, Passport
from ag2.network.hub.telemetry import HubTelemetryListener
from opentelemetry.sdk.trace import TracerProvider


async def sender(folder, provider):
    store = DiskKnowledgeStore(folder)
    hub = await Hub.open(store, tracer_provider=provider)
    if provider:
        hub.register_listener(HubTelemetryListener(store, tracer_provider=provider))
    link = LocalLink(hub)
    alice, bob = [await HubClient(link, hub=hub).register_human(Passport(name=name)) for name in ("alice", "bob")]
    channel = await alice.open(type="conversation", target="bob")

    async def send(turn):
        await (alice, bob)[turn % 2].send(channel.channel_id, "What is the capital of France?")
        await asyncio.sleep(0)

    return send


async def envelopes(count, folder):
    """The same hub with telemetry and without, taking turns."""
    traced, plain = await sender(f"{folder}/traced", TracerProvider()), await sender(f"{folder}/plain", None)
    added = 0.0
    for first in range(0, count, 50):
        for sign, send in ((1, traced), (-1, plain)):
            started = time.perf_counter()
            for turn in range(first, first + 50):
                await send(turn)
            added += sign * (time.perf_counter() - started)
    return added


async def records(count, folder):
    listener = HubTelemetryListener(DiskKnowledgeStore(folder), tracer_provider=TracerProvider())
    await listener.on_agent_event("18f6f5ec777e22d75cac4ccee2382a85", "registered", {})
    started = time.perf_counter()
    for _ in range(count):
        await listener.on_agent_event("18f6f5ec777e22d75cac4ccee2382a85", "skill_set", {"removed": False})
    return time.perf_counter() - started


work, count, folder = {"envelopes": envelopes, "records": records}[sys.argv[1]], int(sys.argv[2]), sys.argv[3]
print(asyncio.run(work(count, folder)) / count * 1e6)
