import { expect, test } from "vitest";
import { partsOf } from "./markdownParts";

test("a long text is cut, but not within code or a list", () => {
  const blocks = [`\`\`\`\n${"a[*]\n\n".repeat(2000)}\`\`\`\n\n`, `Steps:\n\n${"1. **one**\n\n   more\n\n".repeat(1000)}`, "The end."];
  expect(partsOf(blocks.join(""))).toEqual(blocks.map((text) => ({ text, plain: false })));
});

test.each(["> ", "- ", "*a **a ", "[a](", "_a\n"])("a model that is stuck on %j is shown as plain text", (piece) => {
  expect(partsOf(piece.repeat(4000))).toMatchObject([{ plain: true }]);
});
