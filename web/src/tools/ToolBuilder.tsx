import { useParams } from "@tanstack/react-router";
import { Editor } from "@/definition/Editor";
import { AllFields } from "@/definition/GeneralEditor";

export default function ToolBuilder() {
  const { name } = useParams({ from: "/tools/$name" });
  return <Editor kind="tool" name={name} tabs={[{ id: "build", label: "Build", content: <AllFields kind="tool" /> }]} />;
}
