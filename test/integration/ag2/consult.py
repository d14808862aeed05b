"""Usage: consult.py FOLDER. One question through AG2's own hub. Prints the envelope as its recipient got it."""

import asyncio
import json
import sys

from ag2.knowledge import DiskKnowledgeStore
from ag2.network import EV_TEXT, Hub, HubClient, LocalLink, Passport
from ag2.network.hub.telemetry import HubTelemetryListener
from opentelemetry.sdk.trace import TracerProvider


async def main():
    store, provider = DiskKnowledgeStore(sys.argv[1]), TracerProvider()
    hub = await Hub.open(store, tracer_provider=provider)
    hub.register_listener(HubTelemetryListener(store, tracer_provider=provider))
    link = LocalLink(hub)
    alice, bob = [await HubClient(link, hub=hub).register_human(Passport(name=name)) for name in ("alice", "bob")]
    channel = await alice.open(type="consulting", target="bob")
    await channel.send("What is the capital of France?")
    question = await bob.next_envelope(predicate=lambda envelope: envelope.event_type == EV_TEXT, timeout=30)
    await channel.close()
    await hub.close()
    print(json.dumps(question.to_dict()))


asyncio.run(main())
