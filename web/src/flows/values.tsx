import { useQueries } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { definitionQuery } from "@/api/queries";
import { useDraft } from "@/definition/useDraft";
import { fromRequest, type Insertable, Insertables } from "@/forms/Insert";
import { asObject, asText, getAt, isObject, type Json, type JsonObject, type Path } from "@/lib/json";
import { parseRef } from "@/lib/names";
import { earlierThan, type Link, nodeOf } from "./graph";
import type { Progress } from "./progress";
import { useShown } from "./useFlow";

/** The types that hand their input on. */
const passing = ["router", "connector", "say", "set", "wait", "ask", "sink"];
/** Fields are listed for so many of the nearest nodes. */
const near = 12;

/** A value and the fields within it. */
function fieldsOf(group: string, path: string[], sample: unknown, about?: string, depth = 2): Insertable[] {
  const members =
    depth === 0 ? [] : isObject(sample) ? Object.entries(sample) : Array.isArray(sample) ? Object.entries(sample.slice(0, 1)) : [];
  return [
    { group, path, about: about ?? (members.length > 0 ? undefined : asText(sample).slice(0, 60)) },
    ...members
      .filter(([key]) => /^[\p{L}\p{N}_-]+$/u.test(key))
      .slice(0, 30)
      .flatMap(([key, inner]) => fieldsOf(group, [...path, key], inner, undefined, depth - 1)),
  ];
}

/** A value in the shape that a JSON Schema gives, with descriptions for its texts. */
function exampleOf(schema: Json | undefined): Json | undefined {
  const { properties, description } = asObject(schema);
  return isObject(properties)
    ? Object.fromEntries(Object.entries(properties).map(([key, one]) => [key, exampleOf(one) ?? ""]))
    : description;
}

type Known = { flow: JsonObject; links: Link[]; progress: Progress; outputOf: (name: string) => unknown };

/** What a node hands to the next, as far as the last test or a schema tells. */
function handedOn(known: Known, name: string, hops = near): unknown {
  const node = nodeOf(known.flow, name);
  if (!passing.includes(asText(node.type))) return known.outputOf(name);
  return known.progress.get(name)?.steps.at(-1)?.input ?? node.input ?? arriving(known, name, hops - 1);
}

/** What comes to a node by its first edge of which anything is known. */
export function arriving(known: Known, name: string, hops = near): unknown {
  const recorded = nodeOf(known.flow, name).input === undefined ? known.progress.get(name)?.steps.at(-1)?.input : undefined;
  if (recorded !== undefined || hops === 0) return recorded;
  const link = known.links.find(({ to }) => to === name);
  return link && (link.rescue ? arriving(known, link.from, hops - 1) : handedOn(known, link.from, hops));
}

/** The keys that nodes keep in the scratchpad or the context. */
const keptIn = (nodes: JsonObject[], root: string) =>
  new Set(nodes.flatMap((node) => [asText(getAt(node, ["store", root])), ...Object.keys(asObject(node[root]))]).filter(Boolean));

const plain = new Set(["description", "job", "messages", "match", "separator", "go_to"]);

/** Offers the fields within it what can be read at a node or, with after, on an edge that leaves it. */
export function WithValues({ node, after, children }: { node?: string; after: boolean; children: ReactNode }) {
  const { value: flow } = useDraft();
  const { links, progress, trace } = useShown();
  const earlier = node ? [...(after ? [node] : []), ...earlierThan(links, node)] : [];
  const answering = earlier.slice(0, near).filter((name) => ["agent", "prompt"].includes(asText(nodeOf(flow, name).type)));
  const refOf = (name: string) => parseRef(asText(nodeOf(flow, name).use), asText(nodeOf(flow, name).type));
  const refs = [...new Map(answering.map(refOf).map((ref) => [JSON.stringify(ref), ref]))].filter(([, ref]) => ref.name);
  const found = useQueries({ queries: refs.map(([, ref]) => definitionQuery(ref)) });
  const request = asObject(trace.start?.input);
  const outputOf = (name: string) => {
    const spec = found[refs.findIndex(([key]) => key === JSON.stringify(refOf(name)))]?.data?.spec;
    return name === "start" ? request.input : (progress.get(name)?.steps.at(-1)?.output ?? exampleOf(getAt(spec, ["output_schema"])));
  };

  const list = (name: string): Insertable[] => {
    const known = { flow, links, progress, outputOf };
    const nodes = earlier.map((one) => nodeOf(flow, one));
    const ways = links.filter(({ to }) => to === name || earlier.includes(to));
    const offer = (wanted: unknown, group: string, ...values: [string, string][]) =>
      wanted ? values.map(([path, about]) => ({ group, path: path.split("."), about })) : [];
    const count = (type: string) => nodes.filter((one) => one.type === type).length;
    return [
      ...fieldsOf("Input", ["input"], after ? handedOn(known, name) : arriving(known, name), "What the node before handed on"),
      ...offer(
        count("split") > count("merge"),
        "This part",
        ["item", "The part"],
        ["part.number", "From 1"],
        ["part.count", "How many there are"],
      ),
      ...offer(
        ways.some(({ path }) => getAt(flow, [...path, "branch"])),
        "The agent's call",
        ["args", "Its arguments"],
        ["tool", "The tool"],
      ),
      ...offer(
        ways.some(({ rescue }) => rescue) || nodeOf(flow, name).on_error,
        "The last error",
        ["error.message", "Why"],
        ["error.node", "Where"],
      ),
      ...earlier.flatMap((one, i) => fieldsOf("Earlier nodes", ["nodes", one, "output"], i < near ? outputOf(one) : undefined)),
      ...["scratchpad", "context"].flatMap((root) => [...keptIn(nodes, root)].map((key) => ({ group: "Kept values", path: [root, key] }))),
      ...Object.keys(asObject(flow.variables)).map((key) => ({ group: "Variables", path: ["variables", key] })),
      ...offer(count("knowledge"), "The run", ["passages", "What the last search found"]),
      ...offer(true, "The run", ["files.0.name", "The first file's name"], ["files.0.text", "Its text, once it has been read"]),
      ...fieldsOf("The run", ["metadata"], request.metadata, "What the sender added"),
      ...fromRequest,
    ];
  };
  let values: Insertable[] | undefined;
  const offered = (path: Path) => {
    const key = String(path.at(-1));
    const inData = path.includes("with") || path.includes("input");
    if (!node || path[0] === "trigger" || (path[0] === "edges" && key !== "when") || (plain.has(key) && !inData)) return [];
    values ??= list(node);
    const naming = nodeOf(flow, node).type === "sink" && path[2] === "name";
    return naming
      ? [...values, ...["date", "time", "id", "file.name"].map((one) => ({ group: "For a name", path: one.split(".") }))]
      : values;
  };
  return <Insertables value={offered}>{children}</Insertables>;
}
