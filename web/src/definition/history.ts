/** Edits of one field that come closer together than this are undone as one. */
const burst = 1000;
const mostKept = 200;

/** The texts that undo and redo lead to. */
export class History {
  past: string[] = [];
  future: string[] = [];
  private last = { what: "", at: 0 };
  private inEvent = false;

  /** Notes the text that an edit replaces. */
  record(before: string, what: string) {
    const goesOn = what !== "" && what === this.last.what && Date.now() - this.last.at <= burst;
    // Changes made by one event, such as a rename and its uses, are one edit too.
    if (!this.inEvent && !goesOn) this.past = [...this.past, before].slice(-mostKept);
    this.inEvent = true;
    queueMicrotask(() => {
      this.inEvent = false;
    });
    this.future = [];
    this.last = { what, at: Date.now() };
  }

  /** Gives the text one step from the current one, which it gives back if there is none. */
  step(to: "past" | "future", current: string) {
    const text = this[to].pop();
    if (text === undefined) return current;
    this[to === "past" ? "future" : "past"].push(current);
    this.last.what = "";
    return text;
  }
}
