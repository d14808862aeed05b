import { formatCount } from "#common/text";
import type { Grouping } from "../run/types.js";
import type { Group } from "../stats/groups.js";
import { address } from "./addresses.js";
import { hasCost, run } from "./data.js";
import { costCell, formatDuration, tokenCell } from "./figures.js";
import { percent, Section, useFirstFew } from "./pieces.js";

export function unpricedModels(): string[] {
  return [...new Set(run.groups.model.flatMap(({ cost }) => cost.unpriced))];
}

const tokensOf = ({ tokens }: Group) => (tokens ? tokens.input + tokens.output : 0);
const weightOf = (group: Group) => (hasCost ? group.cost.usd : tokensOf(group));

/** The groups that `stats --by` gives, the costliest first. */
export function GroupTable({ by }: { by: Grouping }) {
  // Spans outside every group are worth a row only where they spent what the other rows would seem to have lost.
  const all = run.groups[by].filter((group) => group.key[by] !== null || (by !== "tool" && tokensOf(group) > 0));
  const sorted = all.toSorted((a, b) => weightOf(b) - weightOf(a) || tokensOf(b) - tokensOf(a));
  const [groups, more] = useFirstFew(by, sorted);
  if (all.every(({ key }) => key[by] === null)) return null;
  const most = weightOf(sorted[0] as Group);
  return (
    <Section title={`By ${by}`}>
      <table>
        <thead>
          <tr>
            <th>{by}</th>
            {Object.keys(cellsOf(sorted[0] as Group)).map((heading) => (
              <th key={heading}>{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {groups.map((group) => {
            const name = group.key[by] ?? undefined;
            return (
              <tr key={group}>
                <th scope="row" style={{ "--share": percent(weightOf(group) / most) }}>
                  <a href={name === undefined ? address("spans", by) : address("spans", by, name)}>
                    {name ?? "(none)"}
                  </a>
                </th>
                {Object.entries(cellsOf(group)).map(([heading, text]) => (
                  <td
                    key={heading}
                    data-heading={heading}
                    class={heading.startsWith("failed") && text !== "0" ? "failed" : undefined}
                  >
                    {text}
                  </td>
                ))}
              </tr>
            );
          })}
        </tbody>
      </table>
      {more}
    </Section>
  );
}

function cellsOf(group: Group): Record<string, string> {
  const { spans, failedSpans, turns, failedTurns = 0, durationMs } = group;
  return {
    spans: formatCount(spans),
    ...(turns === undefined
      ? { failed: formatCount(failedSpans) }
      : { turns: formatCount(turns), "failed turns": formatCount(failedTurns) }),
    p50: durationMs ? formatDuration(durationMs.p50 * 1000) : "-",
    p95: durationMs ? formatDuration(durationMs.p95 * 1000) : "-",
    input: tokenCell(group, "input"),
    output: tokenCell(group, "output"),
    ...(hasCost && { cost: costCell(group) }),
  };
}
