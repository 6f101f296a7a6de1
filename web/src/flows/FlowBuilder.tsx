import { useParams } from "@tanstack/react-router";
import { Editor } from "@/definition/Editor";
import { AllFields } from "@/definition/GeneralEditor";

export default function FlowBuilder() {
  const { name } = useParams({ from: "/flows/$name" });
  return <Editor kind="flow" name={name} tabs={[{ id: "build", label: "Build", content: <AllFields kind="flow" /> }]} />;
}
