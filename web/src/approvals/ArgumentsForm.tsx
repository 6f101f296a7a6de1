import { useQuery } from "@tanstack/react-query";
import { definitionQuery } from "@/api/queries";
import type { Problem, Schemas } from "@/api/types";
import { Fields } from "@/forms/Fields";
import { Form } from "@/forms/Form";
import { JsonField } from "@/forms/JsonField";
import { asSchema, inputsSchema } from "@/forms/schema";
import { getAt, type Json } from "@/lib/json";
import { Loading } from "@/ui/Loaded";

type Props = { approval: Schemas["Approval"]; value: Json; problems: Problem[]; onChange: (value: Json | undefined) => void };

/** The fields of a flow's form or a tool's inputs, or plain JSON for a tool that lists none. */
export default function ArgumentsForm({ approval, ...form }: Props) {
  const { id, kind, tool: name, version } = approval;
  const tool = useQuery({ ...definitionQuery({ kind, name, version }), enabled: !approval.form });
  if (tool.isLoading) return <Loading />;
  const schema = approval.form ? asSchema(approval.form) : inputsSchema(getAt(tool.data?.spec, ["inputs"]));
  const fields = Object.keys(schema.properties ?? {});
  return (
    <Form id={`approval/${id}`} schema={schema} {...form}>
      {fields.length > 0 ? <Fields common={fields} /> : <JsonField path={[]} schema={schema} label="Edited arguments" />}
    </Form>
  );
}
