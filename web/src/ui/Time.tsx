import { formatAgo, formatTime } from "@/lib/format";

/** How long ago, with the exact time on hover. */
export const Time = ({ at }: { at: string }) => (
  <time dateTime={at} title={formatTime(at)} className="whitespace-nowrap">
    {formatAgo(at)}
  </time>
);
