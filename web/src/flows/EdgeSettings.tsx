import { Plus } from "lucide-react";
import { useDraft } from "@/definition/useDraft";
import { Fields } from "@/forms/Fields";
import { useForm, useProblems } from "@/forms/Form";
import { asSchema, schemaAt } from "@/forms/schema";
import { asObject } from "@/lib/json";
import { Button } from "@/ui/Button";
import { Failure } from "@/ui/Notice";
import { spotAfter } from "./edits";
import { earlierThan, type Link, namesOf, nodeOf } from "./graph";
import { NodeSettings } from "./NodeSettings";
import { useActions, useShown } from "./useFlow";

export function EdgeSettings({ link }: { link: Link }) {
  const { value } = useDraft();
  const form = useForm();
  const { links } = useShown();
  const { add } = useActions();
  const { error } = useProblems(link.path, false);
  if (link.rescue) return <NodeSettings name={link.from} only={["on_error"]} />;

  const source = nodeOf(value, link.from);
  const branches = Object.keys(asObject(source.branches));
  const general = schemaAt(form.schema, value, link.path);
  const choice = (key: string, names: string[]) => ({ [key]: { ...asSchema(general.properties?.[key]), enum: names } });
  const properties = {
    ...general.properties,
    ...choice("from", namesOf(value).slice(0, -1)),
    ...choice("to", namesOf(value).slice(1)),
    ...choice("branch", branches),
    default: { ...asSchema(general.properties?.default), label: "Default" },
  };
  const common = [
    "when",
    ...(source.type === "router" ? ["default", ...(source.use ? ["name", "description"] : [])] : []),
    ...(branches.length > 0 ? ["branch"] : []),
    ...(link.from === link.to || earlierThan(links, link.from).includes(link.to) ? ["max"] : []),
  ];
  return (
    <>
      <Failure error={error} />
      <Fields path={link.path} schema={{ ...general, properties }} common={common} />
      {!form.readOnly && (
        <Button small icon={Plus} onClick={() => add(spotAfter(value, link.id))}>
          Add a node here
        </Button>
      )}
    </>
  );
}
