import { type Context, context, type Span, type TimeInput } from "@opentelemetry/api";
import { attributesOf } from "./attributes.js";
import type { WritableSpan } from "./content.js";
import type { EventDefinition, Values, Versioned } from "./definitions.js";
import { type Layout, layoutOf, nameOf } from "./layout.js";
import { emitLog } from "./logs.js";
import { attempt } from "./report.js";
import type { Telemetry } from "./telemetry.js";

export interface EventRecorder<Fields> {
  /** Emits it as a log record, tied to the span of `context`, or to the active one. */
  emit(telemetry: Telemetry, fields: Fields, context?: Context): void;
  /** Adds it to any span, whoever started that. */
  addTo(telemetry: Telemetry, span: Span | undefined, fields: Fields): void;
}

export function defineEvent<Fields extends object>(definition: Versioned<EventDefinition>): EventRecorder<Fields> {
  return {
    emit(telemetry, fields, parent = context.active()) {
      attempt(() => {
        const layout = layoutOf(definition, telemetry);
        const attributes = attributesOf(layout, fields as Values, "log");
        const eventName = nameOf(layout, attributes);
        emitLog(layout, { eventName, severityNumber: layout.severity, attributes, context: parent });
      });
    },
    addTo(telemetry, span, fields) {
      attempt(() => span?.isRecording() && addEventTo(span, layoutOf(definition, telemetry), fields as Values));
    },
  };
}

export function addEventTo(otel: Span, layout: Layout, fields?: Values, time?: TimeInput, span?: WritableSpan): void {
  const attributes = attributesOf(layout, fields, "span", span);
  otel.addEvent(nameOf(layout, attributes), attributes, time);
}
