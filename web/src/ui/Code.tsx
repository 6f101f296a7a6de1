import { Check, Copy } from "lucide-react";
import { useState } from "react";
import { cn } from "@/lib/cn";
import { formatCount } from "@/lib/format";
import { asText } from "@/lib/json";
import { Button, IconButton } from "./Button";
import { toast } from "./toast";

export function CopyButton({ text, label = "Copy", className }: { text: string; label?: string; className?: string }) {
  const [copied, setCopied] = useState(false);
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
      setTimeout(() => setCopied(false), 1500);
    } catch {
      toast(new Error("A browser lets a page copy only over HTTPS or on this machine. Select the text and copy it yourself."));
    }
  };
  return <IconButton small icon={copied ? Check : Copy} label={copied ? "Copied" : label} onClick={copy} className={className} />;
}

const atFirst = 20_000;

/** Shows text as it is and any other value as JSON, with a button to copy it. */
export function Code({ label, value, className }: { label: string; value: unknown; className?: string }) {
  const [whole, setWhole] = useState(false);
  const text = value === null ? "null" : asText(value, 2);
  return (
    <div className="relative min-w-0 rounded-lg bg-subtle">
      <section aria-label={label} tabIndex={0} className={cn("max-h-96 overflow-y-auto rounded-lg p-2.5 pr-10", className)}>
        <pre className="min-h-4 whitespace-pre-wrap font-mono text-xs wrap-anywhere">{whole ? text : text.slice(0, atFirst)}</pre>
        {!whole && text.length > atFirst && (
          <Button small className="mt-2" onClick={() => setWhole(true)}>
            Show all {formatCount(text.length)} characters
          </Button>
        )}
      </section>
      <CopyButton text={text} label={`Copy ${label.toLowerCase()}`} className="absolute top-1 right-1" />
    </div>
  );
}
