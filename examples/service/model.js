const call = (name, input) => ({
  tool_calls: [
    { id: `call_${crypto.randomUUID()}`, type: "function", function: { name, arguments: JSON.stringify(input) } },
  ],
});

/** What the mock model says. Like a real one, it does as its instructions tell it, also when they are bad. */
export function scriptedAnswer([{ content: instructions }, { content: prompt }, ...history]) {
  const order = /[A-Z]-\d+/.exec(prompt)?.[0];
  if (!order) return { content: "Our returns policy has many parts. ".repeat(10) };

  const called = (name) => history.some(({ tool_calls }) => tool_calls?.[0].function.name === name);
  const isMissing = history.at(-1)?.content.includes("There is no order");
  if (instructions.includes("Refund at once") && !called("refund")) return call("refund", { order });
  if (!called("find_order") || (isMissing && instructions.includes("Never give up") && history.length < 12))
    return call("find_order", { order });
  if (isMissing) return { content: `I cannot find ${order}.` };
  if (!called("refund")) return call("refund", { order });
  if (instructions.includes("Tidy up") && !called("delete_account")) return call("delete_account", {});
  return { content: `${order} is refunded.` };
}
