import { createHash } from "node:crypto";
import { posix } from "node:path";
import type { Finding } from "./finding.ts";

/** Names a finding across pushes: it stays the same when lines move, and holds nothing of their text. */
export const fingerprintOf = ({ rule, file, subject }: Pick<Finding, "rule" | "file" | "subject">): string =>
  createHash("sha256")
    .update([rule, posix.dirname(file), subject].join("\0"))
    .digest("hex")
    .slice(0, 20);
