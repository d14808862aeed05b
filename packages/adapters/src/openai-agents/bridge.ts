import type { Context } from "@opentelemetry/api";
import { GEN_AI_TRANSFER_MODE_VALUE_PASS_CONTROL } from "#conventions";
import {
  type LlmCall,
  lateBoundContext,
  settledContext,
  type TelemetryMiddleware,
  TOOL_ERROR,
  type Turn,
} from "#middleware";
import { type Part, parseArguments } from "#providers";
import { endWithError, plainUsage, replyOf, reportRequest, textOf, toolCallsOf } from "./outcomes.js";
import type { AgentsSpan, Store } from "./sdk.js";

/** What one of the SDK's open spans stands for. */
interface Scope {
  context: Context;
  end?(span: AgentsSpan): void;
  run?: Invocation;
  /** Model calls of this step that ended with no answer on their span. */
  unanswered?: { call: LlmCall; endTime: number }[];
}

/** One call of `run`. */
interface Invocation {
  /** By span id, each having handed off to the next. */
  agents: Map<string, Turn>;
  cancelled: boolean;
  /** The model's latest calls to tools that have no span yet. The SDK's own spans lack their ids. */
  pendingCalls: Part[];
}

/** Turns the SDK's spans into operations of the middleware. */
export class Bridge {
  readonly #middleware: TelemetryMiddleware;
  readonly #conversationId: () => string | undefined;
  readonly #scopes = new Map<string, Scope>();

  constructor(middleware: TelemetryMiddleware, conversationId: () => string | undefined) {
    this.#middleware = middleware;
    this.#conversationId = conversationId;
  }

  /** Stands for the SDK's current span. Until the scope has a span of its own, the application's context holds. */
  contextFor(store: Store): Context {
    const outer = settledContext();
    const outerSpanId = store.span?.spanId;
    const ownScope = () =>
      store.span?.spanId === outerSpanId ? undefined : this.#scopes.get(store.span?.spanId ?? "");
    return lateBoundContext(() => ownScope()?.context ?? outer);
  }

  start(span: AgentsSpan): void {
    const outer = this.#scopes.get(span.parentId ?? "") ?? { context: settledContext() };
    this.#scopes.set(span.spanId, this.#open(span, outer));
  }

  end(span: AgentsSpan): void {
    const scope = this.#scopes.get(span.spanId);
    this.#scopes.delete(span.spanId);
    scope?.end?.(span);
  }

  #open(span: AgentsSpan, outer: Scope): Scope {
    switch (span.spanData.type) {
      case "task":
        return this.#openRun();
      case "agent":
        return this.#openAgent(span, outer);
      case "turn":
        return this.#openStep(outer);
      case "response":
      case "generation":
        return this.#openModelCall(outer);
      case "function":
        return this.#openTool(span, outer);
      case "handoff":
        return this.#openHandOff(outer);
      case "guardrail":
        return this.#openGuardrail(outer);
      default:
        return { context: settledContext() };
    }
  }

  /** The SDK ends an agent's span at a hand-off, and leaves it open at an approval. Here all last as long as the run. */
  #openRun(): Scope {
    const run: Invocation = { agents: new Map(), cancelled: false, pendingCalls: [] };
    const end = ({ error }: AgentsSpan) => {
      if (error && textOf(error).startsWith("MaxTurnsExceeded")) currentAgent(run)?.noteIntervention("step_limit");
      if (!error && !run.cancelled && run.pendingCalls.length > 0)
        currentAgent(run)?.noteIntervention("approval_requested");
      for (const [spanId, turn] of [...run.agents].reverse()) {
        this.#scopes.delete(spanId);
        if (error) endWithError(turn, error);
        else if (run.cancelled) turn.cancel();
        else turn.end();
      }
    };
    return { context: settledContext(), run, end };
  }

  #openAgent({ spanId, spanData }: AgentsSpan, { context, run }: Scope): Scope {
    const caller = currentAgent(run);
    const turn = this.#middleware.startTurn(
      { agentName: spanData.name, conversationId: this.#conversationId(), merge: !caller },
      { parent: caller?.context ?? context },
    );
    run?.agents.set(spanId, turn);
    const end = ({ error }: AgentsSpan) => (error ? endWithError(turn, error) : turn.end());
    return { context: turn.context, run, end: run ? undefined : end };
  }

  /** A step has usage only if its model call finished, and has it even when the call's own span is kept free of data. */
  #openStep({ context, run }: Scope): Scope {
    const unanswered: Scope["unanswered"] = [];
    const end = ({ spanData: { usage } }: AgentsSpan) => {
      const billed = usage?.input_tokens ? plainUsage(usage) : undefined;
      for (const { call, endTime } of unanswered) {
        if (billed) call.end(billed, endTime);
        else call.cancel(endTime);
      }
      if (run) run.cancelled = unanswered.length > 0 && !billed;
    };
    return { context, run, unanswered, end };
  }

  #openModelCall({ context, run, unanswered }: Scope): Scope {
    const call = this.#middleware.startLlmCall({}, { parent: context });
    const end = ({ spanData, error }: AgentsSpan) => {
      reportRequest(call, spanData);
      const reply = replyOf(spanData);
      call.report(reply);
      if (run) run.pendingCalls = toolCallsOf(spanData);
      if (error) endWithError(call, error);
      else if (reply || !unanswered) call.end();
      else unanswered.push({ call, endTime: Date.now() });
    };
    return { context: call.context, end };
  }

  #openTool({ spanData: { name = "" } }: AgentsSpan, { context, run }: Scope): Scope {
    const tool = this.#middleware.startToolExecution({ name }, { parent: context });
    const end = ({ spanData: { input, output }, error }: AgentsSpan) => {
      const given = JSON.stringify(parseArguments(input));
      const call =
        takeCall(run, (one) => one.name === name && JSON.stringify(one.arguments) === given) ??
        takeCall(run, (one) => one.name === name);
      tool.span.set({ toolCallId: call?.id as string | undefined, toolCallArguments: input || undefined });
      const isDenied = error && /was manually rejected by user\.$/.test(textOf(error));
      if (isDenied) currentAgent(run)?.noteIntervention("approval_denied");
      if (error) endWithError(tool, error, isDenied ? "approval_denied" : TOOL_ERROR);
      else if (output === "aborted") tool.cancel();
      else tool.end(output || undefined);
    };
    return { context: tool.context, end };
  }

  /** Tools run first, so the call that is left is the hand-off's. The SDK ignores any further one. */
  #openHandOff({ context, run }: Scope): Scope {
    const [call] = run?.pendingCalls.splice(0) ?? [];
    const input = { name: String(call?.name ?? "handoff"), callId: call?.id as string | undefined };
    const tool = this.#middleware.startToolExecution(input, { parent: context });
    const end = ({ spanData: { to_agent: target }, error }: AgentsSpan) => {
      if (target) tool.noteTransfer(target, GEN_AI_TRANSFER_MODE_VALUE_PASS_CONTROL);
      if (error && !target) endWithError(tool, error, TOOL_ERROR);
      else tool.end();
    };
    return { context: tool.context, end };
  }

  #openGuardrail({ run }: Scope): Scope {
    const end = ({ spanData }: AgentsSpan) => spanData.triggered && currentAgent(run)?.noteIntervention("guardrail");
    return { context: settledContext(), end };
  }
}

const currentAgent = (run: Invocation | undefined): Turn | undefined => run && [...run.agents.values()].at(-1);

function takeCall(run: Invocation | undefined, matches: (call: Part) => boolean): Part | undefined {
  const at = run?.pendingCalls.findIndex(matches) ?? -1;
  return at < 0 ? undefined : run?.pendingCalls.splice(at, 1)[0];
}
