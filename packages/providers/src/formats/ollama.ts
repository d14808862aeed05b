import type { Reply } from "../reply.js";

/** Of `chat` or `generate`. A whole response and a chunk have the same shape. */
interface OllamaResponse {
  model?: string;
  done: boolean;
  done_reason?: string;
  message?: { content?: string; thinking?: string; tool_calls?: object[] };
  response?: string;
  thinking?: string;
  prompt_eval_count?: number;
  eval_count?: number;
}

export function readOllama(reply: Reply, { message = {}, ...response }: OllamaResponse): void {
  reply.format = "ollama";
  reply.model = response.model;
  reply.appendText("reasoning", message.thinking ?? response.thinking);
  reply.appendText("text", message.content ?? response.response);
  for (const call of message.tool_calls ?? []) {
    reply.wantsTool = true;
    reply.append({ ...call, type: "function" });
  }
  if (!response.done) return;
  reply.finish(response.done_reason ?? "stop");
  reply.counts = { input: response.prompt_eval_count, output: response.eval_count };
}
