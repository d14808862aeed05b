/** The codes of `validate`'s rules that a dialect may be known to break. Nothing excuses content or a broken file. */
export const EXCUSABLE_RULES = `invalid-trace-state implausible-time end-before-start event-outside-span empty-name
  duplicate-key dropped-data unconverted-span unknown-span-type conflicting-span-type custom-operation span-name
  span-kind status-mismatch missing-attribute wrong-type out-of-range exceeds-total implausible-value near-miss-key
  near-miss-value unknown-attribute renamed-attribute renamed-value conflicting-values deprecated-attribute invalid-json
  truncated-json invalid-structure unknown-event near-miss-event duplicate-exception missing-link unknown-link
  duplicate-id parent-cycle missing-parent multiple-roots wrong-parent starts-before-parent dangling-link
  wrong-link-target link-mismatch rollup-below-children conversation-changed double-instrumentation mixed-versions
  cumulative-usage stale-schema-url ambiguous-span-type illegal-value total-disagrees`.split(/\s+/);
