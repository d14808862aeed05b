import { findingItem, section } from "./details.js";
import { el, link, withAttributes } from "./dom.js";
import { formatCount } from "./figures.js";
import { channelAddress, channelName, run, spanAddress } from "./places.js";

const CHANNELS_LISTED = 200;

/** Fills `main` with the run's totals, channels and findings. */
export function showSummary(main: HTMLElement): void {
  const { traces, channels, caveats, findings, content } = run;
  const tokens = (kind: "input" | "output") =>
    traces.some((trace) => trace.tokens)
      ? traces.reduce((sum, trace) => sum + (trace.tokens?.[kind] ?? 0), 0)
      : undefined;
  const totals = {
    traces: traces.length,
    spans: traces.reduce((sum, trace) => sum + trace.spans.length, 0),
    "failed spans": traces.reduce((sum, trace) => sum + trace.failedSpans, 0),
    "input tokens": tokens("input"),
    "output tokens": tokens("output"),
  };
  const cards = Object.entries(totals).map(([name, count]) =>
    el("div", "card", el("b", "", count === undefined ? "unknown" : formatCount(count)), el("span", "muted", name)),
  );
  const channelItems = channels.slice(0, CHANNELS_LISTED).map((channel) => {
    const senders = [...new Set(channel.messages.map(({ from }) => from))].join(", ");
    const facts = ` · messages: ${formatCount(channel.messages.length)}${senders && `, from ${senders}`}`;
    return el("div", "item", link(channelAddress(channel), channelName(channel)), el("span", "muted", facts));
  });
  if (channels.length > CHANNELS_LISTED) {
    channelItems.push(
      el(
        "div",
        "item muted",
        `And ${formatCount(channels.length - CHANNELS_LISTED)} more, each linked from its spans.`,
      ),
    );
  }
  const findingItems = findings.map((finding) => {
    const { count, first } = finding;
    return findingItem(finding, ` ×${formatCount(count)} `, first && link(spanAddress(first), "show the first"));
  });
  const notes = [
    ...caveats.map(({ message }) => message),
    content
      ? "This page holds prompts, replies and error text."
      : "Prompts, replies and error text are left out. `view --content` includes them.",
  ];
  const summary = el(
    "div",
    "summary",
    el("h2", "", run.title),
    el("div", "cards", ...cards),
    ...notes.map((note) => el("p", "muted", note)),
    section("Channels", channelItems),
    section("Findings", findingItems.length > 0 ? findingItems : [el("p", "muted", "None.")]),
  );
  main.replaceChildren(withAttributes(summary, { tabindex: 0 }));
}
