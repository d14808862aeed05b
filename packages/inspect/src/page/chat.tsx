import { useState } from "preact/hooks";
import { formatCount } from "#common/text";
import type { ChatPart, RunSpan } from "../run/types.js";
import { spanAddress } from "./addresses.js";
import { traceOf } from "./data.js";
import { indentJson } from "./figures.js";
import { Section } from "./pieces.js";

const LONG_TEXT = 3000;
/** A list of plain values this short reads better on one line. */
const SHORT_LIST = /^\[[^[{]{0,42}\]$/;

/** What a model or an agent was given, and what it answered. */
export function Chat({ span }: { span: RunSpan }) {
  const messages = (direction: string) =>
    span.messages
      ?.filter((message) => message.direction === direction)
      .map((message) => (
        <div key={message} class="message">
          <b class="role">{message.role}</b>
          {message.parts.map((part) => (
            <Part key={part} part={part} span={span} />
          ))}
        </div>
      ));
  return (
    <>
      <Section title="Input">{messages("input")}</Section>
      <Section title="Output">{messages("output")}</Section>
    </>
  );
}

function Part({ part: { kind, name, callId, text, result }, span }: { part: ChatPart; span: RunSpan }) {
  if (kind === "media") return <div class="media">{text}</div>;
  const body = text && (
    <pre>
      <Value text={text} />
    </pre>
  );
  if (kind === "text") return <div class="words">{body}</div>;
  const execution = callId === undefined ? undefined : traceOf(span).spans.find((tool) => tool.toolCallId === callId);
  const title = { call: "Tool call", result: "Tool result", other: "" }[kind];
  return (
    <div class={`part ${kind}`}>
      <div class="part-title">
        {title} <b>{name}</b> <code>{callId}</code> {execution && <a href={spanAddress(execution)}>show its span</a>}
      </div>
      {body}
      {result !== undefined && (
        <div class="result">
          <div class="part-title">Result</div>
          <pre>
            <Value text={result} />
          </pre>
        </div>
      )}
    </div>
  );
}

/** Text as it is, or JSON indented. Long text waits to be asked for. */
export function Value({ text }: { text: string }) {
  const [isWhole, setWhole] = useState(false);
  const shown = SHORT_LIST.test(text) ? text : indentJson(text);
  if (isWhole || shown.length <= LONG_TEXT) return <>{shown}</>;
  return (
    <>
      {shown.slice(0, LONG_TEXT)}…{" "}
      <button type="button" onClick={() => setWhole(true)}>
        Show all {formatCount(text.length)} characters
      </button>
    </>
  );
}
