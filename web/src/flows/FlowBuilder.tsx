import { useParams } from "@tanstack/react-router";
import { Editor } from "@/definition/Editor";
import { Workspace } from "./Workspace";

export default function FlowBuilder() {
  const { name } = useParams({ from: "/flows/$name" });
  return <Editor kind="flow" name={name} tabs={[{ id: "build", label: "Canvas", content: <Workspace /> }]} />;
}
