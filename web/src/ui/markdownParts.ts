/** A stretch of a text. A plain one would take too long to read as Markdown, or nests too deeply. */
export type Part = { text: string; plain: boolean };

const leastLength = 4000;
/** Parsing takes time with the square of the marks in one paragraph. */
const mostMarks = 600;
const marks = /[*[~]|(?<![a-z\d])_|_(?![a-z\d])/gi;
const deep = /^(\s*(>|[*+-]\s|\d+[.)]\s)){30}/;
const item = /^\s*([*+-]\s|\d+[.)]\s|\|)/;

/** Cuts a long text between its blocks, so that as it grows only its last part is parsed again. */
export function partsOf(text: string): Part[] {
  let part = { text: "", plain: false };
  const parts = [part];
  let fence = "";
  let afterBlank = false;
  let count = 0;
  for (const line of text.split(/(?<=\n)/)) {
    if (!fence && afterBlank && part.text.length > leastLength && /^\S/.test(line) && !item.test(line)) {
      part = { text: "", plain: false };
      parts.push(part);
    }
    part.text += line;
    afterBlank = line.trim() === "";
    const [, ticks = "", rest = ""] = line.match(/^ {0,3}(`{3,}|~{3,})([^`]*)$/) ?? [];
    if (fence) fence = ticks.startsWith(fence) && rest.trim() === "" ? "" : fence;
    else {
      fence = ticks;
      count = (afterBlank || item.test(line) ? 0 : count) + (line.match(marks)?.length ?? 0);
      part.plain ||= count > mostMarks || deep.test(line);
    }
  }
  return parts;
}
