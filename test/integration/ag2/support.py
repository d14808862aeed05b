"""Usage: support.py MODEL_URL INSTRUCTIONS. The example service's agent and requests, in Python AG2."""

import asyncio
import sys

from ag2 import Agent
from ag2.config import OpenAIConfig
from ag2.middleware.builtin import TelemetryMiddleware
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor


def find_order(order: str) -> str:
    if order != "A-1":
        raise LookupError(f"There is no order {order}.")
    return "Delivered, 25 dollars."


def refund(order: str) -> str:
    return f"Refunded {order}."


def delete_account() -> str:
    return "Deleted."


async def main(model_url, instructions):
    provider = TracerProvider()
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    agent = Agent(
        "support",
        prompt=instructions,
        config=OpenAIConfig(model="gpt-4o-mini", base_url=model_url, api_key="test"),
        tools=[find_order, refund, delete_account],
        middleware=[TelemetryMiddleware(tracer_provider=provider, agent_name="support", capture_content=False)],
    )
    for order in ("A-1", "B-7"):
        await agent.ask(f"Refund {order}, please.")
    provider.shutdown()


asyncio.run(main(*sys.argv[1:]))
