import { useParams } from "@tanstack/react-router";
import { Editor } from "@/definition/Editor";
import { Build } from "./Build";
import { Run } from "./Run";
import { Test } from "./Test";

export default function ToolBuilder() {
  const { name } = useParams({ from: "/tools/$name" });
  const tabs = [
    { id: "build", label: "Build", content: <Build /> },
    { id: "test", label: "Test", content: <Test /> },
    { id: "run", label: "Run", content: <Run /> },
  ];
  return <Editor kind="tool" name={name} tabs={tabs} />;
}
