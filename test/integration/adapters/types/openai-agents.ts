import * as agents from "@openai/agents";
import { traceOpenAIAgents } from "spanwright/adapters/openai-agents";

traceOpenAIAgents(agents, { captureContent: true });
