const toolCall = (name, input) => ({
  id: `call_${name}`,
  type: "function",
  function: { name, arguments: JSON.stringify(input) },
});

/** What the mock model says: it has the planner use both tools and then sum up, and it answers the guide at once. */
export function scriptedAnswer(messages) {
  const results = messages.filter(({ role }) => role === "tool");
  if (results.length > 0) return { content: results.map(({ content }) => content).join(" ") };
  if (!messages[0].content.startsWith("Plan")) return { content: "Walk along the Seine." };
  const question = "What should I do in Paris?";
  return { tool_calls: [toolCall("get_weather", { city: "Paris" }), toolCall("ask_guide", { question })] };
}
