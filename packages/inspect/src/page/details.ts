import type { Fields, PageFinding, RunSpan } from "../run/types.js";
import { type Child, el, link } from "./dom.js";
import { formatDuration, formatTime, formatTokens } from "./figures.js";
import { channelAddress, findSpan, run, spanAddress } from "./places.js";

export function spanDetails(span: RunSpan, traceStart: number): Child[] {
  const { failure, links, events, findings = [], messages = [], attributes = [], resource = [], channelId } = span;
  const eventItem = ({ name, at, fields }: RunSpan["events"][number]) =>
    el(
      "div",
      "item",
      el("b", "", name),
      el("span", "muted", ` at ${formatDuration(at - traceStart)}`),
      fieldList(fields),
    );
  return [
    el("h3", "", span.name),
    failure !== undefined && el("p", "failed", `Failed${failure && `: ${failure}`}`),
    fieldList(facts(span)),
    section(
      "Findings",
      findings.map((number) => findingItem(run.findings[number] as PageFinding)),
    ),
    section("Links", [
      ...links.map(linkItem),
      ...(channelId === undefined
        ? []
        : [el("div", "item", link(channelAddress({ id: channelId }), "Show the channel's conversation"))]),
    ]),
    section(
      "Messages",
      messages.map(({ heading, text }) => el("div", "item", el("b", "", heading), el("pre", "", text))),
    ),
    section("Events", events.map(eventItem)),
    section("Attributes", attributes.length > 0 ? [fieldList(attributes)] : []),
    section("Resource", resource.length > 0 ? [fieldList(resource)] : []),
  ];
}

function facts(span: RunSpan): Fields {
  const { type, kind, start, duration, tokens, repeated, remark, orphan, parentId, spanId, source } = span;
  const all = {
    type: `${type ?? "another library's span"}, ${kind.toLowerCase()}`,
    start: formatTime(start),
    duration: `${formatDuration(duration)}${remark ? `, ${remark}` : ""}`,
    tokens: tokens ? formatTokens(tokens) : repeated && `${formatTokens(repeated)}, counted on other spans`,
    "span id": spanId,
    source,
    parent: orphan && `${parentId}, which is not in the input`,
  };
  return Object.entries(all).filter((field): field is [string, string] => typeof field[1] === "string");
}

function linkItem(item: RunSpan["links"][number]): HTMLElement {
  const { name, target, traceId, spanId } = item;
  const absent = target ? `${target} (filtered out)` : `span ${spanId} (not in the input)`;
  return el("div", "item", `${name}: `, findSpan(traceId, spanId) ? link(spanAddress(item), target) : absent);
}

export function findingItem({ level, code, message, fix }: PageFinding, ...more: Child[]): HTMLElement {
  const title = el("div", "", el("span", `level ${level}`, level), el("code", "", code), ...more);
  return el("div", "item", title, el("div", "", message), el("div", "muted", fix));
}

export function section(title: string, items: HTMLElement[]): HTMLElement | undefined {
  return items.length === 0 ? undefined : el("section", "", el("h4", "", title), ...items);
}

function fieldList(fields: Fields): HTMLElement {
  const value = (text: string | null) => (text === null ? el("dd", "muted", "left out") : el("dd", "", text));
  return el("dl", "", ...fields.flatMap(([key, text]) => [el("dt", "", key), value(text)]));
}
