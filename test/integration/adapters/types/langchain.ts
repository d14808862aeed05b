import { ChatOpenAI } from "@langchain/openai";
import { createAgent } from "langchain";
import { traceLangChain } from "spanwright/adapters/langchain";

await createAgent({ model: new ChatOpenAI() }).invoke({ messages: "Hi" }, { callbacks: [traceLangChain()] });
