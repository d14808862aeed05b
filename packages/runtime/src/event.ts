import type { Context, Span } from "@opentelemetry/api";
import { attributesOf } from "./content/gate.js";
import type { EventDefinition, Versioned } from "./definitions.js";
import { emitLog } from "./logs.js";
import { createPlan, nameOf, perTelemetry, type Values } from "./plan.js";
import { report } from "./report.js";
import type { Telemetry } from "./telemetry.js";

export interface EventRecorder<Fields> {
  /** Emits it as a log record, tied to the span of `context`, or to the active one. */
  emit(telemetry: Telemetry, fields: Fields, context?: Context): void;
  /** Adds it to any span, whoever started that. */
  addTo(telemetry: Telemetry, span: Span | undefined, fields: Fields): void;
}

/** Called by generated code. */
export function defineEvent<Fields extends object>(definition: Versioned<EventDefinition>): EventRecorder<Fields> {
  const planFor = perTelemetry((telemetry) => createPlan<EventDefinition>(telemetry, definition));
  return {
    emit(telemetry, fields, context) {
      try {
        const plan = planFor(telemetry);
        const attributes = attributesOf(plan, fields as Values, telemetry.contentInEvents);
        const severityNumber = plan.definition.severity;
        emitLog(plan, { eventName: nameOf(plan, attributes), severityNumber, attributes, context });
      } catch (error) {
        report(error);
      }
    },
    addTo(telemetry, span, fields) {
      try {
        if (!span?.isRecording()) return;
        const plan = planFor(telemetry);
        const attributes = attributesOf(plan, fields as Values, telemetry.contentOnSpans, span);
        span.addEvent(nameOf(plan, attributes), attributes);
      } catch (error) {
        report(error);
      }
    },
  };
}
