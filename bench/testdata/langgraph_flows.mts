// Serves the flows of flows_test.go with LangGraph.js and its SQLite checkpointer, and prints its port.
//
//   npm install @langchain/core @langchain/langgraph @langchain/langgraph-checkpoint-sqlite @langchain/openai
//   node langgraph_flows.mts DATABASE MODEL_URL LENGTH PARALLEL

import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { Annotation, END, START, Send, StateGraph } from "@langchain/langgraph";
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";
import { ChatOpenAI } from "@langchain/openai";

type Work = (text: string) => string | Promise<string>;

const [database, baseURL, length, parallel] = process.argv.slice(2);
const checkpointer = SqliteSaver.fromConnString(database);

const Text = Annotation.Root({ text: Annotation<string> });
const Parts = Annotation.Root({
  ...Text.spec,
  parts: Annotation<string[]>({ reducer: (all, more) => all.concat(more), default: () => [] }),
});

function chain(work: Work) {
  const step = async ({ text }: typeof Text.State) => ({ text: await work(text) });
  const steps = Array.from({ length: Number(length) }, (_, i): [string, typeof step] => [`n${i}`, step]);
  return new StateGraph(Text)
    .addSequence(steps)
    .addEdge(START, "n0")
    .addEdge(`n${steps.length - 1}`, END)
    .compile({ checkpointer });
}

function split(work: Work) {
  return new StateGraph(Parts)
    .addNode("part", async ({ text }) => ({ parts: [await work(text)] }))
    .addNode("merge", ({ parts }) => ({ text: parts.join("\n\n") }))
    .addConditionalEdges(START, ({ text }) => text.split(" ").map((word) => new Send("part", { text: word })), ["part"])
    .addEdge("part", "merge")
    .addEdge("merge", END)
    .compile({ checkpointer });
}

const model = new ChatOpenAI({ model: "scripted", apiKey: "none", configuration: { baseURL } });
const works: Record<string, Work> = {
  transform: (text) => `${text}.`,
  model: async (text) => (await model.invoke(text)).text,
};
const flows: Record<string, { invoke(input: typeof Text.State, config: object): Promise<typeof Text.State> }> = {};
for (const [name, work] of Object.entries(works)) {
  flows[`flow/chain_${name}`] = chain(work);
  flows[`flow/split_${name}`] = split(work);
}

const server = createServer(async (request, response) => {
  const { target, input } = (await json(request)) as { target: string; input: string };
  const config = { configurable: { thread_id: randomUUID() }, maxConcurrency: Number(parallel) };
  const { text } = await flows[target].invoke({ text: input }, config);
  response.end(JSON.stringify({ output: text }));
});
server.keepAliveTimeout = 0; // it stands idle while the others are timed
server.listen(0, "127.0.0.1", () => console.log((server.address() as AddressInfo).port));
