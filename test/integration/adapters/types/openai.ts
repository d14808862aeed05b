import OpenAI, { AzureOpenAI } from "openai";
import { traceOpenAI } from "spanwright/adapters/openai";

export const client: OpenAI = traceOpenAI(new OpenAI(), { captureContent: true });
export const azure: AzureOpenAI = traceOpenAI(new AzureOpenAI());

// @ts-expect-error
traceOpenAI({});
