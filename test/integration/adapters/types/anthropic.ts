import Anthropic from "@anthropic-ai/sdk";
import { traceAnthropic } from "spanwright/adapters/anthropic";

export const client: Anthropic = traceAnthropic(new Anthropic(), { agentName: "triage" });
