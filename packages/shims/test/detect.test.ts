import { describe, expect, it } from "vitest";
import { conventions } from "#conventions/data";
import { keyNames, parseSelection } from "#model";
import { createDetector } from "#shims/core";
import { chat, span, stamped } from "./support.js";

const detect = createDetector(conventions);
const verdict = (source) => `${source.selection.dialect ?? source.selection.versions["gen-ai"]} by ${source.by}`;
const schema = (version) => ({ scope: { name: "lib", schema_url: `https://opentelemetry.io/schemas/${version}` } });

describe("the order of evidence", () => {
  const byKeys = chat({ "gen_ai.system": "openai" });
  const byUrl = { ...byKeys, ...schema("1.30.0") };
  const byDialect = { ...byUrl, attributes: { ...byUrl.attributes, "ag2.span.type": "llm" } };
  const byStamp = stamped(byDialect, "gen-ai@1.39");

  it("is stamp, dialect, schema URL, keys", () => {
    expect([byStamp, byDialect, byUrl, byKeys].map((record) => verdict(detect(record)))).toEqual([
      "1.39 by stamp",
      "ag2-python by dialect",
      "1.30 by schema-url",
      "1.36 by keys",
    ]);
  });

  it("starts with the flag", () => {
    const flagged = createDetector(conventions, parseSelection(conventions, "1.27"));
    expect([byStamp, byDialect].map((record) => verdict(flagged(record)))).toEqual(["1.27 by flag", "1.27 by flag"]);
  });
});

it.each([
  [{ "gen_ai.provider.name": "openai" }, "1.41"],
  [{ "gen_ai.system": "openai", "gen_ai.usage.prompt_tokens": 1 }, "1.26"],
  [{ "gen_ai.system": "gemini" }, "1.32"],
  [{ "gen_ai.system": "openai", "gen_ai.usage.cache_write.input_tokens": 1 }, "1.36"],
  [{ "gen_ai.system": "openai", "gen_ai.provider.name": "openai" }, "1.41"],
  [{ "gen_ai.provider.name": "xai" }, "1.41"],
  [{ "gen_ai.usage.cache_write.input_tokens": 1 }, "0.1.0"],
])("reads the keys %j as %s", (attributes, version) => {
  expect(verdict(detect(chat(attributes)))).toBe(`${version} by keys`);
});

it.each([
  ["1.41.1", "1.41 by schema-url"],
  ["semconv-genai-dev/0.1.0-dev", "0.1.0 by schema-url"],
  ["1.44.0", "1.36 by keys"],
  ["gen-ai-dev/1.42.0-dev", "1.36 by keys"],
])("reads the schema URL %s as %s", (version, expected) => {
  expect(verdict(detect(chat({ "gen_ai.system": "openai" }, schema(version))))).toBe(expected);
});

it("leaves other libraries' spans out, whatever their schema URL or the flag", () => {
  const http = span(
    { name: "n", "server.address": "a", "error.type": "500", "rpc.response.status_code": "2" },
    schema("1.36.0"),
  );
  expect(detect(http)).toBeUndefined();
  expect(createDetector(conventions, parseSelection(conventions, "1.36"))(http)).toBeUndefined();
});

it("tells an unknown registry in a stamp from an unknown version", () => {
  expect(detect(stamped(chat({}), "gen-ai@1.36,acme@2.0.0"))).toMatchObject({
    unknown: ["acme@2.0.0"],
    unreadable: false,
  });
  expect(detect(stamped(chat({}), "gen-ai@0.9.0"))).toMatchObject({ unknown: ["gen-ai@0.9.0"], unreadable: true });
});

it("gives one object for one answer", () => {
  expect(detect(chat({ a: 1 }))).toBe(detect(chat({ b: 2 })));
});

it("knows a key's names in every version and dialect", () => {
  const names = keyNames(conventions, "gen_ai.usage.cache_creation_input_tokens");
  expect(names[0]).toBe("gen_ai.usage.cache_write.input_tokens");
  expect(names).toContain("gen_ai.usage.cache_creation.input_tokens");
  expect(names).toContain("llm.token_count.prompt_details.cache_write");
  expect(keyNames(conventions, "gen_ai.request.top_k")).not.toContain("gen_ai.retrieval.top_k");
  expect(keyNames(conventions, "acme.order")).toEqual(["acme.order"]);
});
