// Small pieces that several views are made of.

import { type ComponentChildren, toChildArray } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { formatCount } from "#common/text";
import type { PageFinding, RunSpan } from "../run/types.js";
import { hasCost, hasFailure, hasFindings, SORT_KEYS, type SortKey } from "./data.js";
import { useMemory, useRemembered } from "./visits.js";

/** Left out when it has nothing to show. */
export function Section({ title, children }: { title: string; children: ComponentChildren }) {
  if (toChildArray(children).length === 0) return null;
  return (
    <section aria-label={title}>
      <h4>{title}</h4>
      {children}
    </section>
  );
}

/** Starts at the top, or where this visit left what it calls `name`. */
export function Scroller(props: { name: string; label: string; class: string; children: ComponentChildren }) {
  const box = useRef<HTMLElement>(null);
  const top = useMemory<{ name: string; pixels: number }>(props.label);
  useLayoutEffect(() => {
    const { name, pixels = 0 } = top.get() ?? {};
    box.current?.scrollTo(0, name === props.name ? pixels : 0);
  }, [props.name]);
  const onScroll = () => top.set({ name: props.name, pixels: box.current?.scrollTop ?? 0 });
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keys scroll it
    <section ref={box} class={props.class} aria-label={props.label} tabIndex={0} onScroll={onScroll}>
      {props.children}
    </section>
  );
}

/** Whether any of some spans has failed, or has a finding. */
export function Marks({ spans }: { spans: RunSpan[] }) {
  return (
    <>
      {spans.some(hasFailure) && (
        <b class="failed" title="Has a failure">
          ✗{" "}
        </b>
      )}
      {spans.some(hasFindings) && (
        <b class="flagged" title="Has a finding">
          ▲{" "}
        </b>
      )}
    </>
  );
}

export function Finding({ finding, children }: { finding: PageFinding; children?: ComponentChildren }) {
  return (
    <div class="item">
      <div>
        <span class={`level ${finding.level}`}>{finding.level}</span> <code>{finding.code}</code> {children}
      </div>
      <div>{finding.message}</div>
      <div class="muted">{finding.fix}</div>
    </div>
  );
}

export function SortMenu({ order, onChange }: { order: SortKey; onChange(order: SortKey): void }) {
  return (
    <label>
      Sort by{" "}
      <select value={order} onChange={({ currentTarget }) => onChange(currentTarget.value as SortKey)}>
        {SORT_KEYS.map((key) => (
          <option key={key} value={key} disabled={key === "cost" && !hasCost}>
            {key}
          </option>
        ))}
      </select>
    </label>
  );
}

export function percent(fraction: number): string {
  return `${Math.max(0, Math.min(1, fraction || 0)) * 100}%`;
}

const FEW = 12;

/** The first few of some items, and a button for the rest if there are more. */
export function useFirstFew<Item>(name: string, items: Item[]): [Item[], ComponentChildren] {
  const [isWhole, setWhole] = useRemembered(`all of ${name}`, false);
  if (isWhole || items.length <= FEW) return [items, undefined];
  const button = (
    <button type="button" class="more" onClick={() => setWhole(true)}>
      Show all {formatCount(items.length)}
    </button>
  );
  return [items.slice(0, FEW), button];
}
