import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { yaml } from "@codemirror/lang-yaml";
import { bracketMatching, HighlightStyle, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Annotation, EditorState, Transaction } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { useEffect, useEffectEvent, useRef } from "react";
import { cn } from "@/lib/cn";
import { nonce } from "@/lib/place";

export type CodeMirrorProps = {
  label: string;
  language: "yaml" | "json";
  value: string;
  /** Without it, the text cannot be changed. */
  onChange?: (text: string) => void;
  marks?: { line: number; message: string; warning?: boolean }[];
  className?: string;
};

const colours = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--color-accent)" },
  { tag: tags.string, color: "var(--color-info)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--color-warn)" },
  { tag: [tags.comment, tags.punctuation], color: "var(--color-muted)" },
]);

const theme = EditorView.theme({
  "&": { height: "100%", maxHeight: "inherit", fontSize: "13px" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--font-mono)", lineHeight: "1.6" },
  ".cm-content": { caretColor: "var(--color-ink)" },
  ".cm-gutters": { background: "none", border: "none", color: "var(--color-muted)" },
  ".cm-tooltip, .cm-panels": { background: "var(--color-subtle)", color: "var(--color-ink)", borderColor: "var(--color-line)" },
});

const fromOutside = Annotation.define<true>();
/** Undoing such a change here could take back someone else's work. */
const outside = [fromOutside.of(true), Transaction.addToHistory.of(false)];

export default function CodeMirror({ label, language, value, onChange, marks, className }: CodeMirrorProps) {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const changed = useEffectEvent((text: string) => onChange?.(text));
  const current = useEffectEvent(() => value);
  const readOnly = !onChange;

  useEffect(() => {
    const editor = new EditorView({
      parent: parent.current ?? undefined,
      doc: current(),
      extensions: [
        language === "yaml" ? [yaml(), lineNumbers(), lintGutter()] : json(),
        [history(), indentOnInput(), bracketMatching(), syntaxHighlighting(colours), theme, EditorView.lineWrapping],
        keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]), // not Tab, which must leave the editor
        EditorState.readOnly.of(readOnly),
        EditorView.cspNonce.of(nonce),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        EditorView.updateListener.of(({ docChanged, state, transactions }) => {
          if (docChanged && !transactions[0]?.annotation(fromOutside)) changed(state.doc.toString());
        }),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, [label, language, readOnly]);

  useEffect(() => {
    const doc = view.current?.state.doc;
    if (doc && doc.toString() !== value)
      view.current?.dispatch({ changes: { from: 0, to: doc.length, insert: value }, annotations: outside });
  }, [value]);

  useEffect(() => {
    const state = view.current?.state;
    if (!state || !marks) return;
    const found = marks.map(({ line, message, warning }): Diagnostic => {
      const { from, to } = state.doc.line(Math.min(Math.max(line, 1), state.doc.lines));
      return { from, to, message, severity: warning ? "warning" : "error" };
    });
    view.current?.dispatch(setDiagnostics(state, found));
  }, [marks]);

  return (
    <div ref={parent} className={cn("overflow-hidden rounded-lg border border-edge bg-surface focus-within:border-accent", className)} />
  );
}
