import type { Context, Span } from "@opentelemetry/api";
import { api } from "./api.js";
import { attributesOf } from "./attributes.js";
import type { EventDefinition, SpanDefinition, Versioned } from "./definitions.js";
import { emitLog } from "./logs.js";
import { planner, type Values } from "./plan.js";
import { attempt } from "./report.js";
import type { Telemetry } from "./telemetry.js";

export interface EventRecorder<Fields> {
  /** Emits it as a log record, tied to the span of `context`, or to the active one. */
  emit(telemetry: Telemetry, fields: Fields, context?: Context): void;
  /** Adds it to any span, whoever started that. */
  addTo(telemetry: Telemetry, span: Span | undefined, fields: Fields): void;
}

/** Called by generated code. */
export function defineEvent<Fields extends object>(definition: Versioned<EventDefinition>): EventRecorder<Fields> {
  const planFor = planner<EventDefinition>(definition);
  return {
    emit(telemetry, fields, context = api.context.active()) {
      attempt(() => {
        const plan = planFor(telemetry);
        const attributes = attributesOf(plan, fields as Values, "log");
        emitLog(plan, { eventName: plan.nameOf(attributes), severityNumber: plan.severity, attributes, context });
      });
    },
    addTo(telemetry, span, fields) {
      attempt(() => {
        if (!span?.isRecording()) return;
        const plan = planFor(telemetry);
        const attributes = attributesOf(plan, fields as Values, "span");
        span.addEvent(plan.nameOf(attributes), attributes);
      });
    },
  };
}

/** Called by generated code, with the events that a span type may carry. */
export function defineSpanEvents(definitions: Record<string, Versioned<EventDefinition>>): SpanDefinition["events"] {
  const planners = new Map(Object.entries(definitions).map(([name, event]) => [name, planner<EventDefinition>(event)]));
  return (span, name, fields, time) => {
    const plan = planners.get(name)?.(span.plan.telemetry);
    if (!plan) return;
    const attributes = attributesOf(plan, fields, "span", span);
    span.otel.addEvent(plan.nameOf(attributes), attributes, time);
  };
}
