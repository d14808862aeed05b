import type { SignalName } from "../signals.js";
import { exporterVariable, variableFor } from "./encoding.js";

/** These describe the user's own back end. Some exporters would use TLS, or fail to start, because of them. */
const OF_OWN_BACK_END = /^OTEL_EXPORTER_OTLP_(\w+_)?(ENDPOINT|INSECURE|CERTIFICATE|CLIENT_KEY)$/;
const COMPRESSION = /^OTEL_EXPORTER_OTLP_(\w+_)?COMPRESSION$/;

/**
 * The environment in which a program's exporters send to `endpoint`. Each keeps its protocol, or its SDK's default,
 * since only the exporter for that one may be installed.
 */
export function pointedAt(endpoint: string, signals: SignalName[], env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const isHttp = exporterVariable("PROTOCOL", "traces", env)?.startsWith("http/");
  return {
    ...Object.fromEntries(Object.entries(env).filter(([name, value]) => !isInTheWay(name, value))),
    ...Object.fromEntries(signals.map((signal) => withOtlpExporter(`OTEL_${signal.toUpperCase()}_EXPORTER`, env))),
    OTEL_EXPORTER_OTLP_ENDPOINT: endpoint,
    // Java's gRPC exporter refuses a path.
    [variableFor("ENDPOINT", "traces")]: isHttp ? `${endpoint}/v1/traces` : endpoint,
    // Python's exporter would send even loopback requests to a proxy.
    NO_PROXY: withLoopback(env.NO_PROXY || env.no_proxy),
    no_proxy: withLoopback(env.no_proxy || env.NO_PROXY),
  };
}

function withOtlpExporter(variable: string, env: NodeJS.ProcessEnv): [string, string] {
  const listed = (env[variable] ?? "").split(",").map((name) => name.trim());
  const others = listed.filter((name) => !/^(none|otlp.*)?$/i.test(name));
  // Python may name the protocol here, as in `otlp_proto_http`.
  return [variable, [...others, listed.find((name) => name.startsWith("otlp_")) ?? "otlp"].join()];
}

function isInTheWay(name: string, value = ""): boolean {
  return OF_OWN_BACK_END.test(name) || (COMPRESSION.test(name) && !/^(gzip|deflate|none)$/i.test(value.trim()));
}

function withLoopback(hosts: string | undefined): string {
  return hosts === "*" ? hosts : [hosts, "127.0.0.1"].filter(Boolean).join();
}

/** The user's settings that stay as they are, and may keep spans from arriving. */
export function settingsThatDropSpans(env: NodeJS.ProcessEnv): string[] {
  const configFile = ["OTEL_CONFIG_FILE", "OTEL_EXPERIMENTAL_CONFIG_FILE"].find((name) => env[name]);
  return [
    env.OTEL_SDK_DISABLED?.trim().toLowerCase() === "true" && "OTEL_SDK_DISABLED is set, which turns the SDK off.",
    /off|ratio/i.test(env.OTEL_TRACES_SAMPLER ?? "") && "OTEL_TRACES_SAMPLER is set, and may have dropped traces.",
    configFile && `${configFile} is set, and an SDK that reads it takes its exporters from there.`,
  ].filter((hint): hint is string => Boolean(hint));
}
