from contextlib import suppress

from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

from builders import Telemetry, chat, execute_tool, invoke_agent, refund

provider = TracerProvider()
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
t = Telemetry(tracer_provider=provider)

with invoke_agent(t, agent_name="triage", conversation_id="c1"):
    messages = [{"parts": [{"content": "secret <é>", "type": "text"}], "role": "user"}]
    with chat(t, provider_name="mistral", request_temperature=0.5, input_messages=messages) as call:
        call.set(request_model="large", usage_input_tokens=120, usage_output_tokens=20, response_finish_reasons=["stop"])
    with execute_tool(t, tool_name="find_order") as tool:
        tool.fail(type="timeout")
    with refund(t, order_id="A-1", refund_note="secret", refund_urgent=True, header={"via": "web"}) as span:
        span.set(refund_cents=500, extra={"cart": {"items": 2}, "till": "7"})
    with suppress(ValueError), execute_tool(t, tool_name="pay", error_type="declined"):
        raise ValueError("secret")
provider.shutdown()
