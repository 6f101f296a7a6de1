import type { Schemas } from "@/api/types";

/** Whether it asks to send a change again that may have been made already. Only its reason says so. */
export const isResend = ({ kind, reason }: Schemas["Approval"]) => kind !== "flow" && reason.startsWith("the outcome is unknown");
