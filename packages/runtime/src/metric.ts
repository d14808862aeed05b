import { type Attributes, type Context, createNoopMeter, type MeterProvider, metrics } from "@opentelemetry/api";
import { attributesOf } from "./content/gate.js";
import type { MetricDefinition, Versioned } from "./definitions.js";
import { createPlan, type Plan, perTelemetry, SCOPE_NAME, type Values } from "./plan.js";
import { report } from "./report.js";
import type { Telemetry } from "./telemetry.js";

export interface MetricRecorder<Fields> {
  /** Records one measurement, whatever the sampling. For a counter, `value` is the amount to add. */
  record(telemetry: Telemetry, value: number, fields: Fields, context?: Context): void;
  /** False while there is no meter provider. */
  enabled(telemetry: Telemetry): boolean;
}

type Measure = (value: number, attributes: Attributes, context?: Context) => void;

interface MetricState {
  plan: Plan<MetricDefinition>;
  provider?: MeterProvider;
  measure?: Measure;
}

/** Called by generated code. */
export function defineMetric<Fields extends object>(definition: Versioned<MetricDefinition>): MetricRecorder<Fields> {
  const stateFor = perTelemetry((telemetry): MetricState => ({ plan: createPlan(telemetry, definition) }));
  return {
    record(telemetry, value, fields, context) {
      try {
        const state = stateFor(telemetry);
        measureOf(state)?.(value, attributesOf(state.plan, fields as Values, false), context);
      } catch (error) {
        report(error);
      }
    },
    enabled: (telemetry) => measureOf(stateFor(telemetry)) !== undefined,
  };
}

/** The metrics API has no stand-in for a provider that is registered later, so each call looks for one. */
function measureOf(state: MetricState): Measure | undefined {
  const provider = state.plan.telemetry.options.meterProvider ?? metrics.getMeterProvider();
  if (provider !== state.provider) {
    state.provider = provider;
    state.measure = createInstrument(state.plan, provider);
  }
  return state.measure;
}

function createInstrument({ definition, schemaUrl }: Plan<MetricDefinition>, provider: MeterProvider) {
  const meter = provider.getMeter(SCOPE_NAME, undefined, { schemaUrl });
  if (meter === createNoopMeter()) return undefined;
  const { names, unit, description, buckets } = definition;
  const advice = buckets && { explicitBucketBoundaries: buckets };
  const instrument = meter[`create${definition.instrument}`](names[0] as string, { unit, description, advice });
  return ("add" in instrument ? instrument.add : instrument.record).bind(instrument) as Measure;
}
