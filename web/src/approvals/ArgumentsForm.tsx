import type { Problem } from "@/api/types";
import { Fields } from "@/forms/Fields";
import { Form } from "@/forms/Form";
import { JsonField } from "@/forms/JsonField";
import type { Schema } from "@/forms/schema";
import type { Json } from "@/lib/json";

type Props = { id: string; schema: Schema; value: Json; problems: Problem[]; onChange: (value: Json | undefined) => void };

/** The fields of a flow's form or a tool's inputs, or plain JSON for a tool that lists none. */
export default function ArgumentsForm(form: Props) {
  const fields = Object.keys(form.schema.properties ?? {});
  return (
    <Form {...form}>
      {fields.length > 0 ? <Fields common={fields} /> : <JsonField path={[]} schema={form.schema} label="Edited arguments" />}
    </Form>
  );
}
