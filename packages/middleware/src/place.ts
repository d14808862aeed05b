// Where a new operation belongs among those that are running.
import { type Context, context, createContextKey, ROOT_CONTEXT } from "@opentelemetry/api";
import type { Operation } from "./operation.js";
import type { Embeddings } from "./operations/embeddings.js";
import type { LlmCall } from "./operations/llm-call.js";
import type { Retrieval } from "./operations/retrieval.js";
import type { ToolExecution } from "./operations/tool.js";
import type { Turn } from "./operations/turn.js";

export interface StartOptions {
  /** Such as another operation's `context`. The active context by default. */
  parent?: Context | undefined;
  /** In milliseconds since the epoch. */
  startTime?: number | undefined;
}

export interface Placement {
  parent: Context;
  /** The innermost operation of that context. */
  around: Operation | undefined;
  startTime: number | undefined;
}

export const OPERATION = createContextKey("spanwright.operation.1");

/** That of an operation which has finished, so that a long line of successors does not keep it all alive. */
export const NOWHERE: Placement = { parent: ROOT_CONTEXT, around: undefined, startTime: undefined };

/** The innermost operation, which may have ended. */
export function activeOperation(of: Context = context.active()): Operation | undefined {
  return of.getValue(OPERATION) as Operation | undefined;
}

type Known = Turn | LlmCall | Embeddings | ToolExecution | Retrieval;

/** `operation`, if it is open and of this kind. It may come from another bundled copy, whose classes are not ours. */
export function ifOpen<Kind extends Known["kind"]>(kind: Kind, operation: Operation | undefined) {
  return operation?.open && operation.kind === kind ? (operation as Extract<Known, { kind: Kind }>) : undefined;
}

export function placeOf(options?: StartOptions): Placement {
  const given = options?.parent ?? context.active();
  const around = activeOperation(given);
  // A span's context copies its parent's values, and so would keep every operation above it alive.
  return { parent: around ? given.deleteValue(OPERATION) : given, around, startTime: options?.startTime };
}

/** The place in which `operation`, which has not finished, was itself started. */
export function placeBeside(operation: Operation, startTime: number | undefined): Placement {
  return { ...operation.root.place, startTime };
}
