import { replaceEqualDeep } from "@tanstack/react-query";
import { useMemo, useRef } from "react";
import { useDraft } from "@/definition/useDraft";
import { useForm } from "@/forms/Form";
import { cn } from "@/lib/cn";
import { humanise } from "@/lib/format";
import { asObject, asText, type JsonObject } from "@/lib/json";
import { isBuiltIn, nodeOf, ownerOf } from "./graph";
import type { Line } from "./LinkLine";
import { layoutOf, shownLabel, sideOf, size } from "./layout";
import type { Card, Trouble } from "./NodeCard";
import { wasTaken } from "./progress";
import { summaryOf } from "./types";
import { useShown } from "./useFlow";

function summary(flow: JsonObject, name: string) {
  if (name === "end") return flow.output === undefined ? "The flow's output" : asText(flow.output).slice(0, 80);
  const { type = "by hand or by the API", cron } = asObject(flow.trigger);
  return name === "start" ? [humanise(asText(type)), asText(cron)].filter(Boolean).join(" · ") : summaryOf(nodeOf(flow, name));
}

/** Keeps each item the same object for as long as it is equal, so that it is not drawn again. */
function useSteady<T extends { id: string }>(items: T[]) {
  const before = useRef<T[]>([]);
  return useMemo(() => {
    const known = new Map(before.current.map((item) => [item.id, item]));
    const next = items.map((item) => replaceEqualDeep(known.get(item.id), item));
    if (next.length !== before.current.length || next.some((item, i) => item !== before.current[i])) before.current = next;
    return before.current;
  }, [items]);
}

/** The draft as the canvas's nodes and edges, with its problems and the run that is being watched. */
export function useDrawing() {
  const { value, problems } = useDraft();
  const { links, selected, progress } = useShown();
  const { readOnly } = useForm();
  const drawn = useMemo(() => {
    const { places, ways } = layoutOf(value, links);
    const troubles = new Map<string | undefined, Trouble>();
    // A flow with no nodes yet is only unfinished, and the canvas says what to do.
    for (const { path, message, warning } of places.size > 2 || links.length > 0 ? problems : problems.filter((p) => p.field !== "edges")) {
      const owner = ownerOf(value, path ?? []);
      const field = path?.slice(path[0] === "nodes" || path[0] === "edges" ? 2 : 1).join(" ") ?? "";
      const subject = field === "use" && message === "is required" ? asText(nodeOf(value, owner ?? "").type) : field.replaceAll("_", " ");
      const worse = !troubles.has(owner) || (troubles.get(owner)?.warning && !warning);
      if (worse) troubles.set(owner, { message: `${subject} ${message}`.trim(), warning });
    }
    const said = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join(", ");

    const cards = [...places].map(([id, position]): Card => {
      const run = progress.get(id);
      const failure = run?.status === "failed" && run.steps.find((step) => step.error)?.error;
      const trouble = troubles.get(id) ?? (failure ? { message: failure.slice(0, 300) } : undefined);
      const data = { type: asText(nodeOf(value, id).type), summary: summary(value, id), trouble, testable: !readOnly && !isBuiltIn(id) };
      return {
        id,
        type: "card",
        position,
        ...size,
        measured: size,
        selected: selected.includes(id),
        ariaLabel: said(id, run?.status, trouble?.message),
        data: { ...data, status: run?.status, times: run?.steps.length ?? 0 },
      };
    });
    const lines = links.map((link): Line => {
      const [trouble, taken] = [troubles.get(link.id), wasTaken(value, progress, link)];
      return {
        id: link.id,
        type: "line",
        source: link.from,
        target: link.to,
        label: shownLabel(trouble ? `⚠ ${link.label || trouble.message}` : link.label),
        selected: selected.includes(link.id),
        className: cn(link.rescue && "rescue", taken && "taken", trouble && (trouble.warning ? "warning" : "error")),
        ariaLabel: said(`${link.from} to ${link.to}`, taken && "taken", link.label, trouble?.message),
        data: { way: ways.get(link.id), side: sideOf(places, link) },
      };
    });
    return { cards, lines };
  }, [value, problems, links, selected, progress, readOnly]);
  return { cards: useSteady(drawn.cards), lines: useSteady(drawn.lines) };
}
