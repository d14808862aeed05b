import { expect, test } from "vitest";
import { refuseUnknownOptions } from "../src/options.js";

const known = { forbidContent: true, failOn: true };

test("known options pass", () => {
  expect(() => refuseUnknownOptions({ failOn: undefined }, known)).not.toThrow();
});

test.each([
  ["forbid_content", 'Did you mean "forbidContent"?'],
  ["constructor", "The options are forbidContent, failOn."],
])("%s is refused", (name, hint) => {
  expect(() => refuseUnknownOptions({ [name]: true }, known)).toThrow(`There is no option "${name}". ${hint}`);
});
