import { context } from "@opentelemetry/api";
import {
  A2A_METHOD_NAME_VALUE_CANCEL_TASK,
  A2A_METHOD_NAME_VALUE_CREATE_TASK_PUSH_NOTIFICATION_CONFIG,
  A2A_METHOD_NAME_VALUE_DELETE_TASK_PUSH_NOTIFICATION_CONFIG,
  A2A_METHOD_NAME_VALUE_GET_EXTENDED_AGENT_CARD,
  A2A_METHOD_NAME_VALUE_GET_TASK,
  A2A_METHOD_NAME_VALUE_GET_TASK_PUSH_NOTIFICATION_CONFIG,
  A2A_METHOD_NAME_VALUE_LIST_TASK_PUSH_NOTIFICATION_CONFIGS,
  A2A_METHOD_NAME_VALUE_LIST_TASKS,
  A2A_METHOD_NAME_VALUE_SEND_MESSAGE,
  A2A_METHOD_NAME_VALUE_SEND_STREAMING_MESSAGE,
  A2A_METHOD_NAME_VALUE_SUBSCRIBE_TO_TASK,
  A2A_TASK_STATE_VALUE_FAILED,
  A2A_TASK_STATE_VALUE_REJECTED,
  type A2aClientSpan,
  type A2aServerSpan,
} from "#conventions";
import { attempt, shared } from "#runtime";
import { endWith, type Method, replaceMethod, watcherOf, watchIterable } from "#runtime/watch";
import { type Reply, reasonOf, replyFields } from "./payloads.js";

/** The methods of the client and of the request handler, with the protocol's name for each. */
const METHODS = {
  sendMessage: A2A_METHOD_NAME_VALUE_SEND_MESSAGE,
  sendMessageStream: A2A_METHOD_NAME_VALUE_SEND_STREAMING_MESSAGE,
  getTask: A2A_METHOD_NAME_VALUE_GET_TASK,
  listTasks: A2A_METHOD_NAME_VALUE_LIST_TASKS,
  cancelTask: A2A_METHOD_NAME_VALUE_CANCEL_TASK,
  createTaskPushNotificationConfig: A2A_METHOD_NAME_VALUE_CREATE_TASK_PUSH_NOTIFICATION_CONFIG,
  getTaskPushNotificationConfig: A2A_METHOD_NAME_VALUE_GET_TASK_PUSH_NOTIFICATION_CONFIG,
  deleteTaskPushNotificationConfig: A2A_METHOD_NAME_VALUE_DELETE_TASK_PUSH_NOTIFICATION_CONFIG,
  listTaskPushNotificationConfig: A2A_METHOD_NAME_VALUE_LIST_TASK_PUSH_NOTIFICATION_CONFIGS,
  listTaskPushNotificationConfigs: A2A_METHOD_NAME_VALUE_LIST_TASK_PUSH_NOTIFICATION_CONFIGS,
  resubscribeTask: A2A_METHOD_NAME_VALUE_SUBSCRIBE_TO_TASK,
  resubscribe: A2A_METHOD_NAME_VALUE_SUBSCRIBE_TO_TASK,
};

const STREAMED: readonly string[] = [
  A2A_METHOD_NAME_VALUE_SEND_STREAMING_MESSAGE,
  A2A_METHOD_NAME_VALUE_SUBSCRIBE_TO_TASK,
];

export type CallSpan = A2aClientSpan | A2aServerSpan;

/** The span of a call that has yet to be made, with the arguments to make it with. */
type Call = [span: CallSpan, args: unknown[]];

const traced = shared("a2a.objects", () => new WeakSet<object>());

/**
 * Replaces these methods of one object, once. `begin` starts the span for a call, or gives nothing to leave it untraced.
 * `cardMethod` is the one that fetches the extended card. Says whether the object was new.
 */
export function traceMethods(
  target: object,
  cardMethod: string,
  begin: (methodName: string, args: unknown[]) => Call | undefined,
): boolean {
  if (traced.has(target)) return false;
  traced.add(target);
  const methods = target as Record<string, Method | undefined>;
  const methodNames = { ...METHODS, [cardMethod]: A2A_METHOD_NAME_VALUE_GET_EXTENDED_AGENT_CARD };
  for (const [property, methodName] of Object.entries(methodNames)) {
    const method = methods[property]?.bind(target);
    if (!method) continue;
    replaceMethod(methods, property, (...args) => {
      const makeCall = () => {
        const call = attempt(() => begin(methodName, args));
        return call ? follow(methodName, method, call) : method(...args);
      };
      return STREAMED.includes(methodName) ? whenRead(context.bind(context.active(), makeCall)) : makeCall();
    });
  }
  return true;
}

/** The SDK's streams do nothing until they are read, so one that never is must leave no span open. */
async function* whenRead(open: () => unknown): AsyncGenerator<unknown> {
  yield* open() as AsyncIterable<unknown>;
}

function follow(methodName: string, method: Method, [span, args]: Call): unknown {
  function note(reply: unknown): void {
    const fields = attempt(() => replyFields(reply as Reply)) ?? {};
    span.set(fields);
    const failed =
      fields.taskState === A2A_TASK_STATE_VALUE_FAILED || fields.taskState === A2A_TASK_STATE_VALUE_REJECTED;
    // Fetching a task that has failed is a success. Starting one that fails is not.
    if (failed && methodName.startsWith("Send")) span.fail(undefined, { type: fields.taskState, exception: false });
  }
  function settle(reply: unknown): unknown {
    note(reply);
    span.end();
    return reply;
  }
  function fail(error: unknown): void {
    span.fail(error, { type: reasonOf(error) });
    span.end();
  }
  const watcher = { ...watcherOf(span), chunk: note, settle, fail };
  try {
    const result = span.within(() => method(...args));
    if (!STREAMED.includes(methodName)) return endWith(result, watcher);
    return span.follow(watchIterable(result as AsyncIterable<unknown>, watcher) as AsyncIterable<unknown>);
  } catch (error) {
    fail(error);
    throw error;
  }
}
