import { sendJson, serve } from "./serve";

export type Asked = {
  model: string;
  /** The last message, and who it is from. */
  last: string;
  role: string;
  /** The instructions. */
  system: string;
  tools: string[];
};

/** Text, text in pieces that come when they are ready, a tool call, or an HTTP error. */
export type Reply = string | AsyncIterable<string> | { call: string; with: object } | { status: number; error: string };

type Request = {
  model: string;
  stream?: boolean;
  input?: string[];
  messages: { role: string; content?: string | { text?: string }[] }[];
  tools?: { function: { name: string } }[];
};

const usage = { prompt_tokens: 120, completion_tokens: 30 };

/** Texts that share words get vectors that are near. */
function embed(text: string) {
  const vector = Array<number>(64).fill(0.01);
  for (const word of text.toLowerCase().match(/\w{4,}/g) ?? []) {
    const slot = [...word.slice(0, 5)].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 9973, 0) % 64;
    vector[slot] = (vector[slot] ?? 0) + 1;
  }
  return vector;
}

function read(request: Request): Asked {
  const texts = request.messages.map(({ content }) =>
    Array.isArray(content) ? content.map((part) => part.text).join("\n") : (content ?? ""),
  );
  return {
    model: request.model,
    last: texts.at(-1) ?? "",
    role: request.messages.at(-1)?.role ?? "",
    system: request.messages[0]?.role === "system" ? (texts[0] ?? "") : "",
    tools: request.tools?.map((tool) => tool.function.name) ?? [],
  };
}

/** A server that speaks OpenAI's chat and embedding formats. A test sets script to decide what it says. */
export async function scriptedModel() {
  const model = { asked: [] as Asked[], script: (asked: Asked): Reply | Promise<Reply> => `You said: ${asked.last}` };
  const server = await serve(async ({ url }, body, response) => {
    const request: Request = JSON.parse(body || "{}");
    if (url?.endsWith("/embeddings")) {
      return sendJson(response, { data: [request.input ?? []].flat().map((text, index) => ({ index, embedding: embed(text) })), usage });
    } else if (!url?.endsWith("/chat/completions")) return sendJson(response, { error: { message: "no such path" } }, 404);

    const asked = read(request);
    model.asked.push(asked);
    const reply = await model.script(asked);
    if (typeof reply === "object" && "status" in reply) return sendJson(response, { error: { message: reply.error } }, reply.status);
    const chunk = (choice: object, more = {}) =>
      response.write(`data: ${JSON.stringify({ choices: [{ index: 0, ...choice }], ...more })}\n\n`);
    if (request.stream) response.writeHead(200, { "Content-Type": "text/event-stream" });
    const message: { content: string; tool_calls?: object[] } = { content: "" };
    if (typeof reply === "object" && "call" in reply) {
      const called = { name: reply.call, arguments: JSON.stringify(reply.with) };
      message.tool_calls = [{ index: 0, id: `call_${model.asked.length}`, type: "function", function: called }];
      if (request.stream) chunk({ delta: message });
    } else {
      for await (const content of typeof reply === "string" ? [reply] : reply) {
        message.content += content;
        if (request.stream) chunk({ delta: { content } });
      }
    }
    const finish_reason = message.tool_calls ? "tool_calls" : "stop";
    if (!request.stream)
      return sendJson(response, { choices: [{ index: 0, message: { role: "assistant", ...message }, finish_reason }], usage });
    chunk({ delta: {}, finish_reason }, { usage });
    response.end("data: [DONE]\n\n");
  });
  const url = `${server.url}/v1`;
  return Object.assign(model, server, {
    url,
    /** Defines the models main and embedder, as the project's defaults. */
    yaml: `{kind: model, name: main, provider: openai-compatible, base_url: "${url}", model: scripted, price: {input: 1, output: 4}}
---
{kind: model, name: embedder, provider: openai-compatible, base_url: "${url}", model: scripted-embedder}
---
{kind: settings, name: project, models: {chat: main, embedding: embedder}}
`,
  });
}
