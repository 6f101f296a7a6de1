import type { ReactNode } from "react";
import { root } from "@/lib/place";
import { useTitle } from "@/ui/Page";

/** The frame of a page that is shown outside any project. */
export function Card({ title, about, children }: { title: string; about?: ReactNode; children?: ReactNode }) {
  useTitle(title);
  return (
    <main className="mx-auto flex min-h-dvh w-full max-w-md flex-col justify-center gap-5 p-4 pb-16">
      <div className="flex items-center justify-center gap-2 font-semibold text-lg tracking-tight">
        <img src={`${root}icon.svg`} alt="" className="size-7" /> Beadle
      </div>
      <div className="card space-y-4 p-6">
        <div>
          <h1 className="font-semibold text-lg tracking-tight wrap-anywhere">{title}</h1>
          {about && <p className="mt-1 text-muted wrap-anywhere">{about}</p>}
        </div>
        {children}
      </div>
    </main>
  );
}
