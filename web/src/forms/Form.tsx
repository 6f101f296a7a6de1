import { createContext, type ReactNode, use, useLayoutEffect, useRef } from "react";
import { getAt, type Json, type Path, setAt, startsWith } from "@/lib/json";
import type { Schema } from "./schema";

export type FieldProblem = { path?: Path | null; message: string; warning?: boolean };

export type FormState = {
  /** Names the form, so that text which is not yet a value can be kept over a reload. */
  id: string;
  schema: Schema;
  value: Json | undefined;
  /** Undefined removes what is at the path. */
  set: (path: Path, value: Json | undefined) => void;
  problems: FieldProblem[];
  readOnly?: boolean;
};

/** Gives the fields within it their value, schema and problems. Each field finds its own by its path. */
export const FormContext = createContext<FormState>({ id: "", schema: {}, value: undefined, set: () => {}, problems: [] });
export const useForm = () => use(FormContext);

type Props = Omit<FormState, "set" | "problems"> & {
  problems?: FieldProblem[];
  onChange: (value: Json | undefined) => void;
  children: ReactNode;
};

/** A form for a value that is not a definition's draft. */
export function Form({ onChange, problems = [], children, ...state }: Props) {
  const latest = useRef(state.value); // so that two changes in one event both count
  useLayoutEffect(() => {
    latest.current = state.value;
  });
  const set = (path: Path, value: Json | undefined) => {
    latest.current = setAt(latest.current, path, value);
    onChange(latest.current);
  };
  return <FormContext value={{ ...state, problems, set }}>{children}</FormContext>;
}

export function useValue(path: Path): [Json | undefined, (value: Json | undefined) => void] {
  const form = useForm();
  return [getAt(form.value, path), (value) => form.set(path, value)];
}

/** The messages about a path. With deep, those about anything within it too. */
export function useProblems(path: Path, deep = true) {
  const found = useForm().problems.filter((p) => p.path && startsWith(p.path, path) && (deep || p.path.length === path.length));
  const join = (problems: FieldProblem[]) =>
    problems.map((p) => [p.path?.slice(path.length).join("."), p.message].filter(Boolean).join(": ")).join("\n") || undefined;
  return { error: join(found.filter((p) => !p.warning)), warning: join(found.filter((p) => p.warning)) };
}

/** What every kind of field is given. */
export type WidgetProps = { path: Path; schema: Schema; label: string; hint?: string; required?: boolean; bare?: boolean };

/** The attribute by which a list of problems finds a field. */
export const marked = (path: Path) => ({ "data-path": path.join("/") });
