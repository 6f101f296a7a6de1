import { useEffect, useState } from "react";
import type { Tone } from "./Badge";
import { Notice } from "./Notice";

type Toast = { text: string; tone: Tone };
let show = (_: Toast) => {};

/** Says briefly that something worked, or why it did not. An error that belongs to a field goes there instead. */
export const toast = (message: string | Error) =>
  show(typeof message === "string" ? { text: message, tone: "good" } : { text: message.message, tone: "bad" });

export function Toaster() {
  const [current, setCurrent] = useState<Toast>();
  show = setCurrent;
  useEffect(() => {
    const timer = setTimeout(() => setCurrent(undefined), current?.tone === "bad" ? 10_000 : 3000);
    return () => clearTimeout(timer);
  }, [current]);
  return (
    <div aria-live="polite" className="pointer-events-none fixed inset-x-4 top-3 z-50 flex justify-center">
      {current && (
        <Notice tone={current.tone} className="max-w-lg border shadow-lg">
          {current.text}
        </Notice>
      )}
    </div>
  );
}
