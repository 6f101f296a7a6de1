import { type ComponentProps, useState } from "react";
import { Field } from "./Field";
import { Input } from "./Input";

type Props = Omit<ComponentProps<"input">, "value" | "onChange"> & {
  label: string;
  bare?: boolean;
  value: string;
  /** Says what is wrong with a name, if anything. */
  check: (name: string) => string | undefined;
  onRename: (name: string) => void;
};

/** Edits a name as it is typed. While the text could not be that name, the last good one stays in force. */
export function NameInput({ label, bare, value, check, onRename, className, ...rest }: Props) {
  const [refused, setRefused] = useState<string>();
  const change = (name: string) => {
    const good = name === value || !check(name);
    setRefused(good ? undefined : name);
    if (good && name !== value) onRename(name);
  };
  return (
    <Field label={label} bare={bare} className={className} error={refused === undefined ? undefined : check(refused)}>
      <Input
        value={refused ?? value}
        spellCheck={false}
        onChange={(event) => change(event.target.value)}
        onBlur={() => setRefused(undefined)}
        {...rest}
      />
    </Field>
  );
}
