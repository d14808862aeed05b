// The keys as the converters' own versions spell them. They must not follow the newest model's constants.
export const OPERATION = "gen_ai.operation.name";
export const EXECUTE_TOOL = "execute_tool";
export const AGENT_NAME = "gen_ai.agent.name";
export const TOOL_NAME = "gen_ai.tool.name";
export const TOOL_ARGUMENTS = "gen_ai.tool.call.arguments";
export const TOOL_RESULT = "gen_ai.tool.call.result";
export const TOOL_DEFINITIONS = "gen_ai.tool.definitions";
export const INSTRUCTIONS = "gen_ai.system_instructions";
export const INPUT_MESSAGES = "gen_ai.input.messages";
export const OUTPUT_MESSAGES = "gen_ai.output.messages";
export const FINISH_REASONS = "gen_ai.response.finish_reasons";
export const CHOICE_COUNT = "gen_ai.request.choice.count";
export const REQUEST_MODEL = "gen_ai.request.model";
export const RESPONSE_MODEL = "gen_ai.response.model";
