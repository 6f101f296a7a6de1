import { lazy, memo, Suspense } from "react";
import { partsOf } from "./markdownParts";
import type { MarkdownProps } from "./ParsedMarkdown";

const Parsed = lazy(() => import("./ParsedMarkdown"));

/** A model's answer. HTML in it stays text, and an image is only a link, so that reading an answer sends nothing anywhere. */
export const Markdown = memo(function Markdown({ text, source }: MarkdownProps) {
  return (
    <div className="prose">
      <Suspense fallback={<p>{text}</p>}>
        {partsOf(text).map((part, i) => (part.plain ? <p key={i}>{part.text}</p> : <Parsed key={i} text={part.text} source={source} />))}
      </Suspense>
    </div>
  );
});
