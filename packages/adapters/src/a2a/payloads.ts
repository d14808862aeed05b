import {
  A2A_TASK_STATE_VALUE_AUTH_REQUIRED,
  A2A_TASK_STATE_VALUE_CANCELED,
  A2A_TASK_STATE_VALUE_COMPLETED,
  A2A_TASK_STATE_VALUE_FAILED,
  A2A_TASK_STATE_VALUE_INPUT_REQUIRED,
  A2A_TASK_STATE_VALUE_REJECTED,
  A2A_TASK_STATE_VALUE_SUBMITTED,
  A2A_TASK_STATE_VALUE_UNSPECIFIED,
  A2A_TASK_STATE_VALUE_WORKING,
  type A2aClientFields,
} from "#conventions";

// The SDK's types are generated from protobuf, so a field that is not set may be "" or [].

export interface AgentCard {
  name?: string;
  description?: string;
  version?: string;
}

export interface Request {
  id?: string;
  taskId?: string;
  contextId?: string;
  tenant?: string;
  message?: { messageId?: string; taskId?: string; contextId?: string; referenceTaskIds?: string[] };
}

/** A task, a message, an update to a task, or one of those as an event of a stream. */
export interface Reply {
  payload?: { value?: Reply };
  id?: string;
  taskId?: string;
  contextId?: string;
  status?: { state?: number };
}

/** By the number that the SDK uses. */
const TASK_STATES = [
  A2A_TASK_STATE_VALUE_UNSPECIFIED,
  A2A_TASK_STATE_VALUE_SUBMITTED,
  A2A_TASK_STATE_VALUE_WORKING,
  A2A_TASK_STATE_VALUE_COMPLETED,
  A2A_TASK_STATE_VALUE_FAILED,
  A2A_TASK_STATE_VALUE_CANCELED,
  A2A_TASK_STATE_VALUE_INPUT_REQUIRED,
  A2A_TASK_STATE_VALUE_REJECTED,
  A2A_TASK_STATE_VALUE_AUTH_REQUIRED,
];

export function cardFields(card: AgentCard | undefined): Partial<A2aClientFields> {
  return {
    agentName: card?.name || undefined,
    agentDescription: card?.description || undefined,
    agentVersion: card?.version || undefined,
  };
}

export function requestFields(methodName: string, request: Request | undefined): A2aClientFields {
  const { id, taskId, contextId, tenant, message } = request ?? {};
  return {
    methodName,
    // Beside a `taskId`, `id` names a push configuration.
    taskId: message?.taskId || (taskId ?? id) || undefined,
    conversationId: message?.contextId || contextId || undefined,
    messageId: message?.messageId || undefined,
    messageReferenceTaskIds: message?.referenceTaskIds?.length ? message.referenceTaskIds : undefined,
    tenant: tenant || undefined,
  };
}

export function replyFields(reply: Reply | undefined): Partial<A2aClientFields> {
  const { id, taskId, contextId, status } = reply?.payload?.value ?? reply ?? {};
  return {
    taskId: taskId || (status && id) || undefined,
    taskState: status && TASK_STATES[status.state ?? 0],
    conversationId: contextId || undefined,
  };
}

/** The protocol's reason, such as `TASK_NOT_FOUND`, if the error has one. */
export function reasonOf(error: unknown): string | undefined {
  const { reason } = Object(error);
  return typeof reason === "string" && /^[A-Z][A-Z_]*$/.test(reason) ? reason : undefined;
}
