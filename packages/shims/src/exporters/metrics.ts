import { type Attributes, type DataPoint, type Measurement, originOf } from "#records/core";
import type { ShimOptions } from "../options.js";
import { mergeSeries } from "../series.js";
import { createPointConverter } from "../signals.js";
import { type ExporterLike, type SdkResource, type SdkScope, Shim } from "./shim.js";

interface SdkMetric {
  readonly descriptor: { readonly name: string; readonly unit: string };
  readonly dataPointType: number;
  readonly dataPoints: { readonly attributes: object; readonly value: unknown }[];
}

interface ScopeMetrics {
  scope: SdkScope;
  metrics: SdkMetric[];
}

/** The SDK's `ResourceMetrics`. */
export interface SdkMetrics {
  resource: SdkResource;
  scopeMetrics: ScopeMetrics[];
}

/** A reader asks its exporter how to aggregate, if the exporter has a preference. */
interface Preferences<Instrument, Temporality, Aggregation> {
  selectAggregationTemporality?: ((instrument: Instrument) => Temporality) | undefined;
  selectAggregation?: ((instrument: Instrument) => Aggregation) | undefined;
}

/** A data point, with the SDK's objects that it stands for. */
type Point = DataPoint & { metric: SdkMetric; point: SdkMetric["dataPoints"][number] };

/** Hands another exporter any library's metrics in one version. */
export class ShimMetricExporter<
  Metrics extends SdkMetrics,
  Result,
  Instrument,
  Temporality = never,
  Aggregation = never,
> extends Shim<Metrics, Result> {
  readonly selectAggregationTemporality?: (instrument: Instrument) => Temporality;
  readonly selectAggregation?: (instrument: Instrument) => Aggregation;
  readonly #convert = createPointConverter<Point>(this.conventions, this.settings);

  constructor(
    exporter: ExporterLike<Metrics, Result> & Preferences<Instrument, Temporality, Aggregation>,
    options: ShimOptions,
  ) {
    super(exporter, options);
    this.selectAggregationTemporality = exporter.selectAggregationTemporality?.bind(exporter);
    this.selectAggregation = exporter.selectAggregation?.bind(exporter);
  }

  protected shim(batch: Metrics): Metrics {
    const original = originOf(batch.resource, { name: "" }).resource;
    let resource = original;
    const scopeMetrics = this.each(batch.scopeMetrics, "a scope's metrics", (given) => {
      const points = this.#convert(pointsOf(batch.resource, given));
      resource = points.find((point) => point.resource !== original)?.resource ?? resource;
      const stripped = points.map((point) => (this.content?.stripPoint(point, this.warn) as Point) ?? point);
      const hasLostLabels = stripped.some(({ attributes }, index) => attributes !== points[index]?.attributes);
      return this.#grouped(hasLostLabels ? mergeSeries(stripped) : stripped, given.scope);
    });
    resource = resource && (this.content?.stripAttributes(resource, { in: "resource" }, this.warn) ?? resource);
    return {
      ...batch,
      resource: resource === original ? batch.resource : this.resourceWith(batch.resource, resource),
      scopeMetrics,
    };
  }

  /** A scope's points may now be under several schema URLs, and a metric's under several names. */
  #grouped(points: Point[], sdkScope: SdkScope): ScopeMetrics[] {
    const scopes = new Map<SdkScope, Map<string, SdkMetric>>();
    for (const { name, unit, attributes, measurement, scope: { schema_url } = {}, metric, point } of points) {
      const scope = this.scopeWith(sdkScope, schema_url);
      const metrics = scopes.get(scope) ?? new Map<string, SdkMetric>();
      const same = metrics.get(name) ?? { ...metric, descriptor: { ...metric.descriptor, name, unit }, dataPoints: [] };
      same.dataPoints.push({ ...point, attributes, value: measurement.value });
      scopes.set(scope, metrics.set(name, same));
    }
    return [...scopes].map(([scope, metrics]) => ({ scope, metrics: [...metrics.values()] }));
  }
}

/** In the order of the SDK's `DataPointType`. */
const TYPES = ["histogram", "exponentialHistogram", "gauge", "sum"] as const;

function pointsOf(resource: SdkResource, { scope, metrics }: ScopeMetrics): Point[] {
  const shared = { description: "", exemplars: [], ...originOf(resource, scope) };
  return metrics.flatMap((metric) =>
    metric.dataPoints.map((point) => ({
      ...shared,
      name: metric.descriptor.name,
      unit: metric.descriptor.unit,
      type: TYPES[metric.dataPointType] ?? "gauge",
      attributes: point.attributes as Attributes,
      measurement: { value: point.value as Measurement },
      metric,
      point,
    })),
  );
}
