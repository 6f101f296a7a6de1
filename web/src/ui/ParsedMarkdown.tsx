import { memo, type ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import gfm from "remark-gfm";

type Node = { type: string; value?: string; url?: string; children?: Node[] };

/** Makes each [1] a link to #source-1. */
function linkSources(node: Node) {
  if (node.type === "link") return;
  node.children = node.children?.flatMap((child): Node[] => {
    if (child.type !== "text") {
      linkSources(child);
      return [child];
    }
    return (child.value ?? "").split(/(\[\d{1,4}\])/).map((value, i) => {
      const text = { type: "text", value };
      return i % 2 ? { type: "link", url: `#source-${value.slice(1, -1)}`, children: [text] } : text;
    });
  });
}

/** A link shows where it leads, since its words are a model's. */
function Outside({ href = "", children }: { href?: string; children: ReactNode }) {
  const url = URL.parse(href);
  if (!url || !["http:", "https:", "mailto:"].includes(url.protocol)) return children;
  return (
    <>
      <a href={url.href} title={url.href} target="_blank" rel="noreferrer" className="link">
        {children}
      </a>
      {url.host && children !== href && <span className="text-muted text-xs"> ({url.host})</span>}
    </>
  );
}

export type MarkdownProps = {
  text: string;
  /** Renders a citation such as [1], or gives nothing to leave it as text. */
  source?: (number: number) => ReactNode;
};

export default memo(function ParsedMarkdown({ text, source }: MarkdownProps) {
  const components: Components = {
    a: ({ href, children }) => {
      const number = href?.match(/^#source-(\d+)$/)?.[1];
      return (number && source?.(Number(number))) || <Outside href={href}>{children}</Outside>;
    },
    img: ({ src, alt }) => <Outside href={String(src)}>Image: {alt || "untitled"}</Outside>,
    input: ({ checked }) => (checked ? "☑" : "☐"),
  };
  return (
    <ReactMarkdown remarkPlugins={[gfm, () => linkSources]} components={components}>
      {text}
    </ReactMarkdown>
  );
});
