import { useParams } from "@tanstack/react-router";
import { Editor } from "@/definition/Editor";
import { AllFields } from "@/definition/GeneralEditor";

export default function KnowledgeBuilder() {
  const { name } = useParams({ from: "/knowledge/$name" });
  return <Editor kind="knowledge" name={name} tabs={[{ id: "build", label: "Build", content: <AllFields kind="knowledge" /> }]} />;
}
