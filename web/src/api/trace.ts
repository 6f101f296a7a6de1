import { createParser } from "eventsource-parser";
import { useCallback, useSyncExternalStore } from "react";
import { parseJson } from "@/lib/json";
import { randomId } from "@/lib/names";
import { ApiError, api, apiUrl, hasStatus, send, unreachable } from "./client";
import { refresh } from "./queries";
import type { Run, RunRequest, Schemas, Step } from "./types";

/** What is known of a run so far. */
export type Trace = {
  run?: Run;
  /** The step that holds the request. */
  start?: Step;
  steps: Step[];
  /** All that has been said to the user, with a blank line between messages. */
  text: string;
  /** The connection is lost, and is being tried again. */
  offline?: boolean;
  /** Why the run cannot be watched. */
  error?: Error;
};

const nothing: Trace = { steps: [], text: "" };
export const hasEnded = (run?: Run) => run !== undefined && run.status !== "running" && run.status !== "waiting";

/** The server says something every 5 s, so a longer silence is a connection that died unnoticed. */
const longestSilence = 20_000;

/** Follows one run's events, across waits and lost connections, while anyone listens. */
class Feed {
  trace = nothing;
  id = "";
  private listeners = new Set<() => void>();
  private lastEvent = "";
  /** How much of the text is stored on the server. A reset drops the rest. */
  private kept = 0;
  private gap = "";
  private following = false;
  private starting = false;
  private interrupt = () => {};

  subscribe(listener: () => void) {
    this.listeners.add(listener);
    void this.follow();
    return () => {
      this.listeners.delete(listener);
      // A moment's grace lets one screen hand a run to the next. A browser has few connections, so none is kept longer.
      setTimeout(() => this.listeners.size === 0 && this.interrupt(), 1000);
    };
  }

  /** Asks for more now, as after a decision or a retry. */
  wake() {
    if (this.trace.run && this.trace.run.status !== "running") {
      this.show({ run: { ...this.trace.run, status: "running" } });
      this.interrupt();
    }
    void this.follow();
  }

  /** Starts the run, and follows it on the same connection: only that one carries an answer whose content is hidden. */
  start(request: Request): Promise<Run> {
    this.starting = true;
    return new Promise((resolve, reject) => {
      const stop = this.subscribe(() => {
        if (!this.trace.run) return;
        feeds.set(this.trace.run.id, this);
        this.id = this.trace.run.id;
        stop();
        resolve(this.trace.run);
      });
      this.read(request)
        .catch((error: unknown) => reject(error))
        .then(() => {
          reject(new ApiError("The connection was lost before the run began.", 0));
          this.starting = false;
          if (this.id) void this.follow();
        });
    });
  }

  private async follow() {
    if (this.following || this.starting) return;
    this.following = true;
    // All tabs share the browser's six connections, so one that is out of sight lets go of its own.
    const look = () => this.interrupt();
    document.addEventListener("visibilitychange", look);
    for (let failures = 0; this.listeners.size > 0 && !hasEnded(this.trace.run); ) {
      if (document.hidden) {
        await this.pause(longestSilence);
        continue;
      }
      try {
        const headers = new Headers(this.lastEvent ? { "Last-Event-ID": this.lastEvent } : {});
        await this.read(new Request(apiUrl(`/runs/${encodeURIComponent(this.id)}/events`), { headers }));
        failures = 0;
      } catch (error) {
        if (!unreachable(error) && !hasStatus(error, 401)) {
          this.show({ error: error as Error });
          break;
        }
        if (failures++ > 0) this.show({ offline: true });
      }
      if (!hasEnded(this.trace.run)) await this.pause(this.trace.run?.status === "waiting" ? 2000 : Math.min(100 * 2 ** failures, 3000));
    }
    document.removeEventListener("visibilitychange", look);
    this.following = false;
  }

  private pause(ms: number) {
    return new Promise<void>((resolve) => {
      this.interrupt = resolve;
      setTimeout(resolve, ms);
    });
  }

  private async read(request: Request) {
    const abort = new AbortController();
    this.interrupt = () => abort.abort();
    const watched = <T>(call: Promise<T>) => {
      const watchdog = setTimeout(() => abort.abort(), longestSilence);
      return call.finally(() => clearTimeout(watchdog));
    };
    const sending = send(new Request(request, { signal: abort.signal }));
    const { body } = await (this.starting ? sending : watched(sending)); // files may take long to go
    const reader = (body ?? new ReadableStream()).pipeThrough(new TextDecoderStream()).getReader();
    let next: Trace = { ...this.trace, text: this.trace.text.slice(0, this.kept), offline: false, error: undefined };
    let added: Step[] = [];
    const parser = createParser({
      onEvent: ({ id, data }) => {
        const event = parseJson(data) as Schemas["Event"];
        if (event.type === "step" && event.step) added.push(event.step);
        next = this.apply(next, event, id);
      },
    });
    for (;;) {
      const { value, done } = await watched(reader.read());
      if (done) return;
      parser.feed(value);
      if (added.length > 0) next = { ...next, steps: next.steps.concat(added) };
      added = [];
      this.show(next);
    }
  }

  private apply(trace: Trace, event: Schemas["Event"], id?: string): Trace {
    const next = { ...trace };
    if (event.type === "start") Object.assign(next, { run: event.run, start: event.step });
    else if (event.type === "reset") next.text = trace.text.slice(0, this.kept);
    else if (event.type === "end") next.run = event.run;
    else if (event.type === "text") next.text += (trace.text.length === this.kept ? this.gap : "") + event.text;
    if ((event.type === "step" || event.type === "text") && next.run?.status === "waiting") next.run = { ...next.run, status: "running" };
    if (event.type === "end" && trace.run?.status !== event.run?.status && this.lastEvent) void refresh("approvals");
    if (id) {
      this.lastEvent = id;
      this.kept = next.text.length;
      this.gap = next.text ? "\n\n" : "";
    }
    return next;
  }

  private show(change: Partial<Trace>) {
    this.trace = { ...this.trace, ...change };
    for (const listener of [...this.listeners]) listener();
  }

  get idle() {
    return this.listeners.size === 0 && !this.following && !this.starting;
  }
}

const feeds = new Map<string, Feed>();
const mostFeeds = 50;

function feedOf(id: string) {
  const known = feeds.get(id);
  if (known) return known;
  for (const [old, feed] of feeds) if (feeds.size >= mostFeeds && feed.idle) feeds.delete(old);
  const feed = Object.assign(new Feed(), { id });
  feeds.set(id, feed);
  return feed;
}

/** A run's trace, live. */
export function useTrace(id: string | undefined): Trace {
  const subscribe = useCallback((listener: () => void) => (id ? feedOf(id).subscribe(listener) : () => {}), [id]);
  return useSyncExternalStore(subscribe, () => (id && feeds.get(id)?.trace) || nothing);
}

/** Starts a run, and returns it once it is on disk; useTrace then follows it. Sending the same key again never makes a second run. */
export function startRun(request: RunRequest, key = randomId()): Promise<Run> {
  const init = { method: "POST", headers: { "Idempotency-Key": key }, body: JSON.stringify({ ...request, stream: true }) };
  return new Feed().start(new Request(apiUrl("/runs"), init));
}

/** Tells those who watch a run that it has been set going again. */
export const wakeRun = (id: string) => feeds.get(id)?.wake();

export const cancelRun = (id: string) => api.post("/runs/{id}/cancel", { params: { path: { id } } }).then(() => wakeRun(id));
