import { useQuery } from "@tanstack/react-query";
import { Cable } from "lucide-react";
import { definitionsQuery, useCan } from "@/api/queries";
import { DefinitionList, NewButton } from "@/definition/DefinitionList";
import { Empty } from "@/ui/Page";
import { Frame } from "./Frame";

export default function Connections() {
  const admin = useCan("admin");
  const none = useQuery(definitionsQuery).data?.every((def) => def.kind !== "connection");
  return (
    <Frame about="The places that flows read from and write to." actions={admin && <NewButton kind="connection" />}>
      {none && !admin ? (
        <Empty icon={Cable} title="No connections yet">
          Ask an admin to make one.
        </Empty>
      ) : (
        <DefinitionList kind="connection" />
      )}
    </Frame>
  );
}
