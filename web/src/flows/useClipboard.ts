import { useEffect, useEffectEvent } from "react";
import { useDraft } from "@/definition/useDraft";
import { readYaml, writeYaml } from "@/definition/yaml";
import { useForm } from "@/forms/Form";
import type { JsonObject } from "@/lib/json";
import { toast } from "@/ui/toast";
import { excerpt } from "./edits";
import { nodesOf } from "./graph";

function nodesIn(text: string) {
  try {
    const copied = readYaml(text);
    return Object.keys(nodesOf(copied)).length > 0 ? copied : undefined;
  } catch {
    return undefined;
  }
}

/** Copies, cuts and pastes nodes as YAML, so that they can go to another flow or into a file. */
export function useClipboard(selected: string[], insert: (copied: JsonObject) => void, remove: (ids: string[]) => void) {
  const { value } = useDraft();
  const { readOnly } = useForm();
  const handle = useEffectEvent((event: ClipboardEvent) => {
    if (document.activeElement?.closest("input, textarea, [contenteditable], dialog") || !event.clipboardData) return;
    if (event.type === "paste") {
      const copied = nodesIn(event.clipboardData.getData("text/plain"));
      if (!readOnly) copied ? insert(copied) : toast(new Error("There are no nodes on the clipboard. Select some and copy them first."));
      return;
    }
    const copied = excerpt(value, selected);
    const textIsSelected = getSelection()?.toString() && !document.activeElement?.closest(".react-flow");
    if (textIsSelected || Object.keys(nodesOf(copied)).length === 0) return;
    event.preventDefault();
    event.clipboardData.setData("text/plain", writeYaml("", {}, copied));
    if (event.type === "cut" && !readOnly) remove(selected);
  });
  useEffect(() => {
    const listening = new AbortController();
    for (const type of ["copy", "cut", "paste"] as const) document.addEventListener(type, (event) => handle(event), listening);
    return () => listening.abort();
  }, []);
}
