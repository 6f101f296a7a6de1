import { api, hasStatus, orMissing, unreachable } from "@/api/client";
import { refresh } from "@/api/queries";
import type { Problem, Schemas } from "@/api/types";
import { asObject, type Json, type JsonObject, type Path, setAt, sharing } from "@/lib/json";
import { History } from "./history";
import { type Base, keeper } from "./unsaved";
import { readYaml, writeYaml } from "./yaml";

type Saved = Schemas["DraftState"];
type Published = Schemas["Definition"];

/** A text that someone else saved or published since this one's base. */
export type Conflict = Base & { author?: string; ancestor: string };

export type DraftState = {
  source: string;
  /** The source as a value. While it cannot be read, the last one that could. */
  value: JsonObject;
  syntaxError?: string;
  /** Of the last text that was saved. */
  problems: Problem[];
  /** For a tool, its effect and parameters, as of the last text that was saved. */
  tool?: Pick<Saved, "effect" | "parameters">;
  published?: Published;
  /** The source differs from what is published. */
  changed: boolean;
  /** A version was published after the one that this draft began from. */
  stale: boolean;
  saving: "saved" | "saving" | "offline" | "refused";
  refusal?: string;
  conflict?: Conflict;
  canUndo: boolean;
  canRedo: boolean;
};

const saveDelay = 400;
const retryDelay = 2000;

/** One definition as it is being edited. It saves itself, and never replaces a text that it has not seen. */
export class Draft {
  state: DraftState = {
    source: "",
    value: {},
    problems: [],
    changed: false,
    stale: false,
    saving: "saved",
    canUndo: false,
    canRedo: false,
  };
  private base: Base = { source: "", version: 0 };
  /** A text that went out and got no answer. No other follows it until the server has been read. */
  private sent?: string;
  private history = new History();
  private timer?: number;
  /** Calls to the server go one at a time. */
  private queue: Promise<unknown> = Promise.resolve();
  private listeners = new Set<() => void>();
  private readonly params;
  private readonly keeper;
  readonly key;

  private constructor(
    readonly kind: string,
    readonly name: string,
  ) {
    this.params = { path: { kind, name } };
    this.key = `draft/${kind}/${name}`;
    this.keeper = keeper(this.key);
  }

  /** Reads a definition for editing. If there is none, it begins as initial, or else the result is null. */
  static async open(kind: string, name: string, initial?: string) {
    const draft = new Draft(kind, name);
    const theirs = await draft.read();
    const unsaved = draft.keeper.left;
    if (!theirs.source && !theirs.edit && !unsaved && initial === undefined) return null;
    draft.base = unsaved?.base ?? { ...theirs, source: theirs.source || (initial ?? "") };
    draft.sent = unsaved?.sent;
    draft.take(unsaved?.source ?? draft.base.source);
    return draft;
  }

  subscribe = (listener: () => void) => {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  };

  /** Changes the value, keeping the YAML's comments. Quick changes with the same what are undone together. */
  update = (change: (value: JsonObject) => Json | undefined, what = "") => {
    const { source, value, syntaxError } = this.state;
    const next = asObject(change(value));
    if (next !== value && !syntaxError) this.setSource(writeYaml(source, value, next), what, next);
  };

  set = (path: Path, value: Json | undefined) => this.update((root) => setAt(root, path, value), path.join("/"));

  setSource = (source: string, what = "", value?: JsonObject) => {
    if (source === this.state.source) return;
    this.history.record(this.state.source, what);
    this.take(source, value);
  };

  undo = () => this.take(this.history.step("past", this.state.source));
  redo = () => this.take(this.history.step("future", this.state.source));

  /** Publishes exactly the text that is shown. */
  publish = () =>
    this.inTurn(async () => {
      const shown = this.state.source;
      await this.save(true);
      if (this.state.source !== shown)
        throw new Error("The draft has just changed, so it was not published. Look at it, and publish again.");
      if (this.state.saving !== "saved") throw new Error(this.state.refusal ?? "The draft could not be saved, so it was not published.");
      const { source, edit } = this.base;
      try {
        const report = await api.post("/definitions/{kind}/{name}/draft/publish", { params: { ...this.params, query: { base: edit } } });
        const version = report.items?.[0]?.version ?? 0;
        this.base = { source, version };
        await this.read();
        this.take(this.state.source);
        return version;
      } catch (error) {
        if (hasStatus(error, 409, 404)) await this.compare(true);
        throw error;
      } finally {
        void refresh("definitions");
      }
    });

  /** Goes back to what is published. It can be undone. */
  discard = () =>
    this.state.published && this.resolve(this.state.published.source, { ...this.base, version: this.state.published.version });

  /** Goes on with a text, knowingly in place of theirs. */
  resolve(source: string, { source: theirs, edit, version }: Base) {
    this.base = { source: theirs, edit, version };
    this.show({ conflict: undefined });
    this.setSource(source);
    this.take(source);
    void this.inTurn(() => this.save(this.base.edit !== undefined));
  }

  /** Takes in what others have saved, if nothing here is unsaved. */
  refresh = () => this.inTurn(() => this.compare(false)).catch(() => {});

  /** Raises the conflict with a version that was published meanwhile. */
  review = () => this.inTurn(() => this.compare(true));

  delete = () =>
    this.inTurn(async () => {
      await api.delete("/definitions/{kind}/{name}", { params: this.params });
      this.base = { source: this.state.source, version: 0 };
      this.sent = undefined;
      this.keep();
    });

  /** Whether there is work that only this browser has. */
  get unsaved() {
    return this.state.source !== this.base.source || this.sent !== undefined;
  }

  /** Has the browser keep that work, as the first that a reload finds. */
  keep() {
    this.keeper.keep(this.unsaved ? { source: this.state.source, base: this.base, sent: this.sent } : undefined);
  }

  private take(source: string, known?: JsonObject) {
    if (source !== this.state.source) {
      try {
        this.state = { ...this.state, source, value: sharing(this.state.value, known ?? readYaml(source)), syntaxError: undefined };
      } catch (error) {
        this.state = { ...this.state, source, syntaxError: (error as Error).message };
      }
    }
    this.keep();
    if (!this.unsaved) return this.show({ saving: "saved", refusal: undefined });
    this.show({ saving: this.state.saving === "offline" ? "offline" : "saving" });
    this.saveIn(saveDelay);
  }

  private show(change: Partial<DraftState>) {
    const state = { ...this.state, ...change, canUndo: this.history.past.length > 0, canRedo: this.history.future.length > 0 };
    const changed = state.source !== state.published?.source;
    this.state = {
      ...state,
      changed,
      stale: changed && this.base.edit !== undefined && this.base.version < (state.published?.version ?? 0),
    };
    for (const listener of this.listeners) listener();
  }

  private inTurn<T>(work: () => Promise<T>) {
    const done = this.queue.then(work);
    this.queue = done.catch(() => {});
    return done;
  }

  private saveIn(delay: number) {
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => this.inTurn(() => this.save()), delay);
  }

  /** Within a turn. With force, it saves a text that has not changed too. */
  async save(force = false): Promise<void> {
    try {
      if (this.sent !== undefined) await this.compare(false);
      const { source, published, conflict } = this.state;
      if (conflict || (!this.unsaved && !force)) return;
      const { edit, version } = this.base;
      this.sent = source;
      this.keep();
      if (source === published?.source && version === published.version && edit !== undefined) {
        await api.delete("/definitions/{kind}/{name}/draft", { params: { ...this.params, query: { base: edit } } });
        this.base = { source, version };
        this.show({ problems: [], tool: published });
      } else this.accept(await api.put("/definitions/{kind}/{name}/draft", { params: this.params, body: { source, base: edit, version } }));
      if ((edit === undefined) !== (this.base.edit === undefined)) void refresh("definitions");
      this.sent = undefined;
      this.show({ saving: "saving", refusal: undefined });
      this.take(this.state.source);
    } catch (error) {
      if (hasStatus(error, 409, 404)) await this.compare(false).catch(() => this.saveIn(retryDelay));
      else if (unreachable(error) || hasStatus(error, 401)) {
        this.show({ saving: "offline" });
        this.saveIn(retryDelay);
      } else {
        if (!hasStatus(error, 500)) this.sent = undefined;
        this.show({ saving: "refused", refusal: (error as Error).message });
      }
    }
  }

  private accept(saved: Saved) {
    this.base = { source: saved.source, edit: saved.edit, version: saved.version ?? saved.latest };
    this.show({ problems: saved.problems ?? [], tool: saved });
    if (saved.latest !== (this.state.published?.version ?? 0)) void this.read().catch(() => {});
  }

  /** Reads what the server has now. */
  private async read(): Promise<Base & { author?: string }> {
    const [published, saved] = await Promise.all([
      orMissing(api.get("/definitions/{kind}/{name}", { params: this.params })),
      orMissing(api.get("/definitions/{kind}/{name}/draft", { params: this.params })),
    ]);
    this.show({ published, problems: saved?.problems ?? [], tool: saved ?? published });
    if (!saved) return { source: published?.source ?? "", version: published?.version ?? 0 };
    return { source: saved.source, edit: saved.edit, version: saved.version ?? saved.latest, author: saved.author };
  }

  /** Sets this text beside the server's. Theirs is taken in if that loses nothing, and is otherwise a conflict. */
  private async compare(withPublished: boolean) {
    const theirs = await this.read();
    const { published, source } = this.state;
    const mine = [this.base.source, this.sent, source];
    this.sent = undefined;
    if (!theirs.source && theirs.edit === undefined)
      this.base = { source: this.base.source, version: 0 }; // deleted; an edit makes it anew
    else if (mine.includes(theirs.source)) this.base = theirs;
    else if (this.unsaved) return this.show({ conflict: { ...theirs, ancestor: this.base.source } });
    else {
      this.base = theirs;
      this.history = new History(); // or an undo would quietly take their work back
      return this.take(theirs.source);
    }
    this.take(this.state.source);
    if (withPublished && published && this.state.stale) {
      const query = { version: this.base.version };
      const began = query.version
        ? await orMissing(api.get("/definitions/{kind}/{name}", { params: { ...this.params, query } }))
        : undefined;
      this.show({ conflict: { edit: theirs.edit, source: published.source, version: published.version, ancestor: began?.source ?? "" } });
    }
  }
}
