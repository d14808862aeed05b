import { type Attributes, type Context, createNoopMeter, type MeterProvider, metrics } from "@opentelemetry/api";
import { attributesOf } from "./attributes.js";
import type { MetricDefinition, Values, Versioned } from "./definitions.js";
import { type Layout, layoutOf, nameOf, SCOPE_NAME } from "./layout.js";
import { attempt } from "./report.js";
import type { Telemetry } from "./telemetry.js";

export interface MetricRecorder<Fields> {
  /** Records one measurement, whatever the sampling. For a counter, `value` is the amount to add. */
  record(telemetry: Telemetry, value: number, fields: Fields, context?: Context): void;
  /** False while there is no meter provider. */
  enabled(telemetry: Telemetry): boolean;
  /** Whether the version being written has this metric. If not, `record` writes it as the newest defines it. */
  defined(telemetry: Telemetry): boolean;
}

type Measure = (value: number, attributes: Attributes, context?: Context) => void;
type MetricLayout = Layout<MetricDefinition> & { provider?: MeterProvider; measure?: Measure };

export function defineMetric<Fields extends object>(definition: Versioned<MetricDefinition>): MetricRecorder<Fields> {
  return {
    record(telemetry, value, fields, context) {
      attempt(() => {
        const layout = layoutOf(definition, telemetry);
        measureOf(layout)?.(value, attributesOf(layout, fields as Values, "metric"), context);
      });
    },
    enabled: (telemetry) => attempt(() => measureOf(layoutOf(definition, telemetry))) !== undefined,
    defined: (telemetry) => attempt(() => !layoutOf(definition, telemetry).absent) ?? false,
  };
}

/** The metrics API has no stand-in for a provider that is registered later, so each call looks for one. */
function measureOf(layout: MetricLayout): Measure | undefined {
  const provider = layout.telemetry.options.meterProvider ?? metrics.getMeterProvider();
  if (provider !== layout.provider) {
    layout.provider = provider;
    layout.measure = createInstrument(layout, provider);
  }
  return layout.measure;
}

function createInstrument(layout: MetricLayout, provider: MeterProvider): Measure | undefined {
  const { unit, description, buckets, schemaUrl } = layout;
  const meter = provider.getMeter(SCOPE_NAME, undefined, { schemaUrl });
  if (meter === createNoopMeter()) return undefined;
  const advice = buckets && { explicitBucketBoundaries: buckets };
  const instrument = meter[`create${layout.instrument}`](nameOf(layout, {}), { unit, description, advice });
  return ("add" in instrument ? instrument.add : instrument.record).bind(instrument);
}
