import { useMutation } from "@tanstack/react-query";
import { type ComponentProps, createContext, type ReactNode, use } from "react";
import { Button } from "@/ui/Button";
import { Field } from "@/ui/Field";
import { Input } from "@/ui/Input";
import { Failure } from "@/ui/Notice";

const Blamed = createContext<{ field?: string; message?: string }>({});

type Props<Name extends string> = {
  action: string;
  /** For each field, how to know an error of the server's that belongs to it. */
  blame?: Partial<Record<NoInfer<Name>, RegExp>>;
  onSubmit: (values: Record<Name, string>) => Promise<unknown>;
  /** Given in a dialog. */
  onCancel?: () => void;
  children?: ReactNode;
};

export const blameAccount = { email: /email address/, password: /^the password has/, name: /^name\b/ };

/** A short form of named fields, which the browser keeps, so that password managers can fill them. */
export function AskForm<Name extends string>({ action, blame = {}, onSubmit, onCancel, children }: Props<Name>) {
  const submit = useMutation({ mutationFn: onSubmit });
  const message = submit.error?.message;
  const field = Object.entries<RegExp | undefined>(blame).find(([, pattern]) => pattern?.test(message ?? ""))?.[0];
  return (
    <form
      className="space-y-3"
      onSubmit={(event) => {
        event.preventDefault();
        submit.mutate(Object.fromEntries(new FormData(event.currentTarget)) as Record<Name, string>);
      }}
    >
      <Blamed value={{ field, message }}>{children}</Blamed>
      {!field && <Failure error={message} />}
      <div className="flex justify-end gap-2 pt-1">
        {onCancel && <Button onClick={onCancel}>Cancel</Button>}
        <Button type="submit" look="primary" className={onCancel ? "" : "w-full"} busy={submit.isPending}>
          {action}
        </Button>
      </div>
    </form>
  );
}

/** One text of an AskForm, which is required unless it says otherwise. */
export function Ask({ label, hint, ...input }: ComponentProps<"input"> & { name: string; label: string; hint?: string }) {
  const { field, message } = use(Blamed);
  return (
    <Field label={label} hint={hint} error={field === input.name ? message : undefined}>
      <Input required {...input} />
    </Field>
  );
}

export const AskEmail = (props: ComponentProps<"input">) => (
  <Ask label="Email" type="email" autoComplete="username" {...props} name="email" />
);

export const AskName = () => <Ask name="name" label="Your name (optional)" autoComplete="name" required={false} />;

export const AskNewPassword = ({ label = "Password" }) => (
  <Ask name="password" label={label} hint="At least 12 characters." type="password" autoComplete="new-password" />
);
