import { builtWithGo, freePort, startDistribution } from "./collector.js";

const PACKAGE = "github.com/jaegertracing/jaeger/cmd/jaeger";
/** This module version holds Jaeger 2. */
const VERSION = "v1.75.0";

/** The first call on a machine builds it, which takes Go and about ten minutes. */
function jaegerBinary() {
  return builtWithGo("jaeger/jaeger", async (go) => {
    await go("mod", "init", "jaeger-build");
    await go("get", "-tool", `${PACKAGE}@${VERSION}`);
    await go("build", "-o", "jaeger", PACKAGE);
    return "jaeger";
  });
}

/** Starts a real Jaeger on loopback, with memory for storage. `endpoint` takes OTLP/HTTP, and `api` answers queries. */
export async function startJaeger() {
  const binary = await jaegerBinary();
  const ports = await Promise.all([freePort(), freePort(), freePort()]);
  const [otlp, http, grpc] = ports.map((port) => ({ endpoint: `127.0.0.1:${port}` }));
  const config = {
    extensions: {
      jaeger_storage: { backends: { memory: { memory: { max_traces: 100_000 } } } },
      jaeger_query: { storage: { traces: "memory" }, enable_tracing: false, http, grpc },
    },
    receivers: { otlp: { protocols: { http: otlp } } },
    exporters: { jaeger_storage_exporter: { trace_storage: "memory" } },
    service: {
      extensions: ["jaeger_storage", "jaeger_query"],
      pipelines: { traces: { receivers: ["otlp"], exporters: ["jaeger_storage_exporter"] } },
    },
  };
  const { stop } = await startDistribution(binary, [config]);
  return { stop, endpoint: `http://${otlp.endpoint}`, api: `http://${http.endpoint}/api` };
}
