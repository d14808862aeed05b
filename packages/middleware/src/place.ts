// Where a new operation belongs among those that are running.
import { type Context, context, ROOT_CONTEXT } from "@opentelemetry/api";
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

/** That of an operation which has finished, so that a long line of successors does not keep it all alive. */
export const NOWHERE: Place = { parent: ROOT_CONTEXT, around: undefined, startTime: undefined };

/** `base` with an operation added. Few contexts are ever extended, so this one copies nothing until it is. */
export class OperationContext implements Context {
  readonly base: Context;
  readonly #operation: Operation;

  constructor(base: Context, operation: Operation) {
    this.base = base;
    this.#operation = operation;
  }

  getValue(key: symbol): unknown {
    return key === OPERATION ? this.#operation : this.base.getValue(key);
  }

  setValue(key: symbol, value: unknown): Context {
    this.#operation.onContextValue(value);
    return this.base.setValue(OPERATION, this.#operation).setValue(key, value);
  }

  deleteValue(key: symbol): Context {
    return this.setValue(key, undefined);
  }
}

/** The innermost operation, which may have ended. */
export function activeOperation(of: Context = context.active()): Operation | undefined {
  return of.getValue(OPERATION) as Operation | undefined;
}

export function placeOf(options?: StartOptions): Place {
  const given = options?.parent ?? context.active();
  // Contexts that wrapped each other would make every look-up as long as the line of operations above.
  const parent = given instanceof OperationContext ? given.base : given;
  return { parent, around: activeOperation(given), startTime: options?.startTime };
}

/** The place in which `operation`, which has not finished, was itself started. */
export function placeBeside(operation: Operation, startTime: number | undefined): Place {
  return { ...operation.root.place, startTime };
}
