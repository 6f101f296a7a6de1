import { type ChildProcess, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const binary = fileURLToPath(new URL("../../../bin/beadle", import.meta.url));

/** The real binary, with a data folder of its own. */
export class Beadle {
  url = "";
  /** All that it has printed. */
  output = "";
  readonly key = randomUUID();
  private process?: ChildProcess;

  private constructor(
    /** Holds "data", and "shared", which connections and knowledge sources may use. */
    readonly folder: string,
    private readonly flags: string[],
  ) {}

  static async start(...flags: string[]) {
    const beadle = new Beadle(await mkdtemp(join(tmpdir(), "beadle-console-")), flags);
    await mkdir(join(beadle.folder, "shared"));
    await beadle.serve();
    return beadle;
  }

  /** Starts the server, or starts it again at the same address after kill. */
  async serve() {
    const listen = this.url ? new URL(this.url).host : "127.0.0.1:0";
    const flags = [
      "--listen",
      listen,
      "--data",
      join(this.folder, "data"),
      "--allow-net",
      "127.0.0.1/32",
      "--allow-dir",
      join(this.folder, "shared"),
    ];
    const child = spawn(binary, ["serve", ...flags, ...this.flags], { env: { ...process.env, BEADLE_ADMIN_KEY: this.key } });
    this.process = child;
    this.output = "";
    this.url = await new Promise((resolve, reject) => {
      const hear = (chunk: Buffer) => {
        this.output += chunk;
        const url = this.output.match(/serving.*?(http:\/\/127\.0\.0\.1:\d+)/)?.[1];
        if (url) resolve(url);
      };
      child.stdout.on("data", hear);
      child.stderr.on("data", hear);
      child.on("error", reject).on("exit", () => reject(new Error(this.output)));
    });
  }

  async kill() {
    if (this.process?.kill("SIGKILL")) await once(this.process, "exit");
    this.process = undefined;
  }

  async close() {
    await this.kill();
    await rm(this.folder, { recursive: true });
  }

  /** Calls the API with the admin key. A text is sent as it is, and any other body as JSON. */
  async call<T = unknown>(method: string, path: string, body?: unknown): Promise<T> {
    const response = await fetch(`${this.url}/api/v1${path}`, {
      method,
      headers: { Authorization: `Bearer ${this.key}` },
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
    return text ? JSON.parse(text) : (undefined as T);
  }

  apply(yaml: string) {
    return this.call("POST", "/apply", yaml);
  }
}
