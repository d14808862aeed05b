"""Reads OTLP/JSON from standard input with AG2's eval reader, and prints what a scorer would see."""

import json
import sys
from dataclasses import asdict

from ag2.eval.sources._otlp_json import otlp_json_to_spans
from ag2.eval.sources._spans import spans_to_trace
from ag2.events import ModelResponse, ToolCallEvent

trace = spans_to_trace(otlp_json_to_spans(json.load(sys.stdin)))
seen = {
    "answer": trace.events_of(ModelResponse)[-1].content,
    "tokens": asdict(trace.tokens),
    "tools": [[call.name, json.loads(call.arguments)] for call in trace.events_of(ToolCallEvent)],
}
print(json.dumps(seen))
