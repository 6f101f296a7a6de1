import fc from "fast-check";
import { expect, test } from "vitest";
import { asList, asObject, type Json, type JsonObject, moved, type Path, renameKey, setAt } from "@/lib/json";
import { readYaml, writeYaml } from "./yaml";

function edit(source: string, path: Path, change: (value: JsonObject) => Json | undefined) {
  const before = readYaml(source);
  return writeYaml(source, before, asObject(setAt(before, path, change(before))));
}

test("an edit leaves comments, quotes and numbers as they were written", () => {
  const source = `# About it
kind: tool
name: a # short
zip: 007
big: 12345678901234567890.10
url: "{{inputs.x}}"
steps:
  - {name: one} # first
  # second
  - name: two
`;
  expect(edit(source, ["name"], () => "b")).toBe(source.replace("name: a", "name: b"));
  expect(readYaml(source).zip).toBe("007");
  expect(JSON.stringify(readYaml(source).big)).toBe("12345678901234567890.10");
  expect(edit(source, [], (value) => renameKey(value, "name", "title"))).toBe(source.replace("name: a", "title: a"));
  expect(edit(source, ["steps"], (value) => moved(asList(value.steps), 0, 1))).toContain(
    "  # second\n  - name: two\n  - {name: one} # first\n",
  );
});

test("an edit of an anchor or an alias changes nothing else", () => {
  const source = "a: &shared {x: 1}\nb: *shared\nc:\n  <<: *shared\n  y: 2\n";
  expect(readYaml(edit(source, ["a", "x"], () => 5))).toEqual({ a: { x: 5 }, b: { x: 1 }, c: { x: 1, y: 2 } });
  expect(readYaml(edit(source, ["c", "x"], () => undefined))).toEqual({ a: { x: 1 }, b: { x: 1 }, c: { y: 2 } });
});

test("a key with no value is absent, and null is null", () => {
  expect(readYaml("a:\nb: null\n")).toEqual({ b: null });
});

test("whatever is written reads back the same, with nothing invisible in it", () => {
  const pieces = [
    "a",
    " ",
    "\n",
    "\t",
    "\r",
    ": ",
    " #",
    "{{x}}",
    "- ",
    "---",
    "1",
    "0",
    ".",
    "true",
    "null",
    "~",
    "'",
    '"',
    "\\",
    "*",
    "<<",
    "é",
    "😀",
    "\u2028",
    "\u0085",
    "\0",
  ];
  const text = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 6 });
  const value = fc.letrec<{ any: Json }>((self) => ({
    any: fc.oneof(
      { maxDepth: 3 },
      text,
      fc.integer(),
      fc.boolean(),
      fc.constant(null),
      fc.array(self("any"), { maxLength: 3 }),
      fc.dictionary(text, self("any"), { maxKeys: 3, noNullPrototype: true }),
    ),
  })).any;
  const property = fc.property(fc.array(fc.record({ a: value, b: value }, { noNullPrototype: true }), { maxLength: 4 }), (states) => {
    let source = "a: {x: [1]} # kept\n";
    for (const [i, state] of states.entries()) {
      if (i === 2) source += "\n"; // so that it is parsed anew
      source = writeYaml(source, readYaml(source), state);
      expect(readYaml(source)).toEqual(state);
      expect(source).not.toMatch(/[^\P{Cc}\n\t]|\u2028|^---/mu);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
