import { useQuery } from "@tanstack/react-query";
import { useParams } from "@tanstack/react-router";
import { SearchX } from "lucide-react";
import { definitionQuery } from "@/api/queries";
import { humanise } from "@/lib/format";
import { asObject, asText } from "@/lib/json";
import { Loaded } from "@/ui/Loaded";
import { Empty, Page } from "@/ui/Page";
import { ToolForm } from "./ToolForm";

/** The page that a tool's link leads to. */
export default function FormPage() {
  const { name } = useParams({ from: "/tools/$name/form" });
  return (
    <Loaded query={useQuery(definitionQuery({ kind: "tool", name }))}>
      {(tool) =>
        tool ? (
          <Page title={humanise(name)} about={asText(asObject(tool.spec).description)} className="max-w-xl">
            <div className="card space-y-3 p-5">
              <ToolForm key={name} tool={tool} />
            </div>
          </Page>
        ) : (
          <Empty icon={SearchX} title={`No tool named ${name} is published`}>
            Ask whoever sent you this link.
          </Empty>
        )
      }
    </Loaded>
  );
}
