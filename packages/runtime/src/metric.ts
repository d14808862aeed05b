import { type Attributes, type Context, createNoopMeter, type MeterProvider, metrics } from "@opentelemetry/api";
import { attributesOf } from "./attributes.js";
import type { MetricDefinition, Versioned } from "./definitions.js";
import { type Plan, planner, SCOPE_NAME, type Values } from "./plan.js";
import { attempt } from "./report.js";
import type { Telemetry } from "./telemetry.js";

export interface MetricRecorder<Fields> {
  /** Records one measurement, whatever the sampling. For a counter, `value` is the amount to add. */
  record(telemetry: Telemetry, value: number, fields: Fields, context?: Context): void;
  /** False while there is no meter provider. */
  enabled(telemetry: Telemetry): boolean;
}

type Measure = (value: number, attributes: Attributes, context?: Context) => void;
type MetricPlan = Plan<MetricDefinition> & { provider?: MeterProvider; measure?: Measure };

/** Called by generated code. */
export function defineMetric<Fields extends object>(definition: Versioned<MetricDefinition>): MetricRecorder<Fields> {
  const planFor = planner<MetricDefinition>(definition);
  return {
    record(telemetry, value, fields, context) {
      attempt(() => {
        const plan = planFor(telemetry);
        measureOf(plan)?.(value, attributesOf(plan, fields as Values, "metric"), context);
      });
    },
    enabled: (telemetry) => attempt(() => measureOf(planFor(telemetry))) !== undefined,
  };
}

/** The metrics API has no stand-in for a provider that is registered later, so each call looks for one. */
function measureOf(plan: MetricPlan): Measure | undefined {
  const provider = plan.telemetry.options.meterProvider ?? metrics.getMeterProvider();
  if (provider !== plan.provider) {
    plan.provider = provider;
    plan.measure = createInstrument(plan, provider);
  }
  return plan.measure;
}

function createInstrument(plan: MetricPlan, provider: MeterProvider): Measure | undefined {
  const { unit, description, buckets, schemaUrl } = plan;
  const meter = provider.getMeter(SCOPE_NAME, undefined, { schemaUrl });
  if (meter === createNoopMeter()) return undefined;
  const advice = buckets && { explicitBucketBoundaries: buckets };
  const instrument = meter[`create${plan.instrument}`](plan.nameOf({}), { unit, description, advice });
  return ("add" in instrument ? instrument.add : instrument.record).bind(instrument);
}
