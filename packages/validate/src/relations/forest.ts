import { ABSENT, type SpanIndex } from "#records";
import type { Fault } from "../findings.js";
import type { Profile } from "./profile.js";
import type { FactTable } from "./table.js";

type OnRowFault = (row: number, fault: Fault) => void;

const UNSET = -3;

const OWN_PARENT: Fault = { code: "parent-cycle", message: "The span is its own parent." };
const OWN_ANCESTOR: Fault = { code: "parent-cycle", message: "The span is its own ancestor." };

/** The spans of all traces by row, with cycles cut. Nothing here recurses, since a trace may be a million deep. */
export class Forest {
  readonly index: SpanIndex;
  readonly table: FactTable;
  readonly report: OnRowFault;
  /** A row, `ROOT` or `ABSENT`. */
  readonly parents: Int32Array;
  /** One array of working space, which each rule overwrites. */
  readonly scratch: Int32Array;

  constructor(index: SpanIndex, table: FactTable, report: OnRowFault) {
    this.index = index;
    this.table = table;
    this.report = report;
    this.parents = new Int32Array(index.size);
    this.scratch = new Int32Array(index.size);
    for (let row = 0; row < index.size; row++) this.parents[row] = index.parentOf(row);
  }

  /** Reports each span on a cycle and detaches it, so that every walk upwards ends. */
  cutCycles(): void {
    const { parents } = this;
    const walkOf = this.scratch.fill(UNSET);
    for (let start = 0; start < parents.length; start++) {
      let row = start;
      for (; row >= 0 && walkOf[row] === UNSET; row = parents[row] as number) walkOf[row] = start;
      if (row < 0 || walkOf[row] !== start) continue;
      const fault = parents[row] === row ? OWN_PARENT : OWN_ANCESTOR;
      while (parents[row] !== ABSENT) {
        const next = parents[row] as number;
        this.report(row, fault);
        parents[row] = ABSENT;
        row = next;
      }
    }
  }

  /** A test of rows, worked out once for each profile. */
  rowsWhere(test: (profile: Profile) => boolean): (row: number) => boolean {
    const passes = Uint8Array.from(this.table.profiles, (profile) => Number(test(profile)));
    const numbers = this.table.profile.values;
    return (row) => passes[numbers[row] as number] === 1;
  }

  /**
   * Finds the nearest ancestor that passes a test, or else how the chain ends: `ROOT` or `ABSENT`.
   * The function that it gives holds `scratch` until another rule takes it.
   */
  nearest(test: (profile: Profile) => boolean): (row: number) => number {
    const { parents } = this;
    const passes = this.rowsWhere(test);
    const known = this.scratch.fill(UNSET);
    return (row) => {
      const first = parents[row] as number;
      let end = first;
      while (end >= 0 && !passes(end) && known[end] === UNSET) end = parents[end] as number;
      const found = end < 0 || passes(end) ? end : (known[end] as number);
      for (let passed = first; passed !== end; passed = parents[passed] as number) known[passed] = found;
      return found;
    };
  }

  /** A second record with an id has been reported as that, and is not another call. */
  isRepeat(row: number): boolean {
    return this.index.repeats.length > 0 && this.index.firstWithId(row) !== row;
  }

  /** Without a resource of their own, two spans count as one process's. */
  inOneProcess(row: number, other: number): boolean {
    const resources = this.table.resource.values;
    return resources[row] === resources[other] && !this.table.profileOf(row).remoteParent;
  }
}
