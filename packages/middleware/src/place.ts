// Where a new operation belongs among those that are running.
import { type Context, context } from "@opentelemetry/api";
import { attempt } from "#runtime";
import type { Operation } from "./operation.js";

export interface StartOptions {
  /** Such as another operation's `context`. The active context by default. */
  parent?: Context | undefined;
  /** In milliseconds since the epoch. */
  startTime?: number | undefined;
}

export interface Place {
  parent: Context;
  /** The innermost operation of that context. */
  around: Operation | undefined;
  startTime: number | undefined;
}

export const OPERATION = Symbol("spanwright.operation");

/** `base` with an operation added. Few contexts are ever extended, so this one copies nothing until it is. */
export class OperationContext implements Context {
  readonly #base: Context;
  readonly #operation: Operation;

  constructor(base: Context, operation: Operation) {
    this.#base = base;
    this.#operation = operation;
  }

  getValue(key: symbol): unknown {
    return key === OPERATION ? this.#operation : this.#base.getValue(key);
  }

  setValue(key: symbol, value: unknown): Context {
    return this.#base.setValue(OPERATION, this.#operation).setValue(key, value);
  }

  deleteValue(key: symbol): Context {
    return this.setValue(key, undefined);
  }
}

const sources = new Set<() => Operation | undefined>();

/**
 * For a library that keeps its own "current span" and whose hooks cannot set OpenTelemetry's context.
 * `source` gives the operation that stands for that span, so that others can nest under it or merge into it.
 */
export function addOperationSource(source: () => Operation | undefined): void {
  sources.add(source);
}

const operationIn = (of: Context) => of.getValue(OPERATION) as Operation | undefined;

/** The innermost operation, which may have ended. */
export function activeOperation(of: Context = context.active()): Operation | undefined {
  let innermost = operationIn(of);
  for (const source of sources) {
    const candidate = attempt(source);
    if (candidate?.open && (!innermost || candidate.serial > innermost.serial)) innermost = candidate;
  }
  return innermost;
}

export function placeOf(options?: StartOptions): Place {
  const parent = options?.parent ?? context.active();
  const inContext = operationIn(parent);
  const around = options?.parent || sources.size === 0 ? inContext : activeOperation(parent);
  return { parent: around && around !== inContext ? around.context : parent, around, startTime: options?.startTime };
}

/** The place in which `operation` itself was started. */
export function placeBeside(operation: Operation, startTime: number | undefined): Place {
  return { ...operation.root.place, startTime };
}
