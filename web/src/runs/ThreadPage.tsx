import { Link, Navigate, useSearch } from "@tanstack/react-router";
import { buttonClass } from "@/ui/Button";
import { Page } from "@/ui/Page";
import { Transcript, useTurns } from "./Transcript";

function Conversation({ thread }: { thread: string }) {
  const last = useTurns(thread).items?.[0];
  const about = <span className="wrap-anywhere">{[last?.target, last?.user, `thread ${thread}`].filter(Boolean).join(" · ")}</span>;
  const runs = (
    <Link to="/runs" search={{ thread }} className={buttonClass()}>
      List its runs
    </Link>
  );
  return (
    <Page title="Conversation" about={about} actions={runs} className="max-w-3xl">
      <div className="card p-4">
        <Transcript thread={thread} />
      </div>
    </Page>
  );
}

// A thread's id may be any text, such as "..", so it cannot be part of a path.
export default function ThreadPage() {
  const { thread } = useSearch({ from: "/runs/conversation" });
  return thread ? <Conversation thread={thread} /> : <Navigate to="/runs/conversations" replace />;
}
