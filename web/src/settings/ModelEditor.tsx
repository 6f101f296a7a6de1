import { useParams } from "@tanstack/react-router";
import { useCan } from "@/api/queries";
import { Editor } from "@/definition/Editor";
import { AllFields } from "@/definition/GeneralEditor";
import { useDraft } from "@/definition/useDraft";
import { TestButton } from "./ModelTest";

function Test() {
  const { draft, changed, source } = useDraft();
  return useCan(changed ? "admin" : "build") && <TestButton name={draft.name} source={changed ? source : undefined} />;
}

const tabs = [{ id: "build", label: "Build", content: <AllFields kind="model" /> }];

export default function ModelEditor() {
  return <Editor kind="model" name={useParams({ from: "/definitions/model/$name" }).name} tabs={tabs} actions={<Test />} />;
}
