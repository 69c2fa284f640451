import type { PlannedRoot } from "../analysis/planned-root.ts";
import { findDiagnosticSensitivity } from "../analysis/sensitivity/diagnostics.ts";
import type { Diagnostic } from "../engine/diagnostics.ts";
import { isLanguageError } from "../engine/faults.ts";
import { scrub, type Secrets } from "./secrets.ts";
import { withoutUrlCredentials } from "./urls.ts";

/**
 * Returns what may be shown of `error`. Engines and providers quote values in part or transformed, so an error that
 * depends on a sensitive source keeps only the words that cannot contain a value.
 */
export function redactEngineError(error: Diagnostic, root: PlannedRoot, secrets: Secrets): Diagnostic {
  const summary = withoutUrlCredentials(scrub(error.summary, secrets));
  const sensitivity = findDiagnosticSensitivity(root, error);
  if (!sensitivity) return { ...error, summary, detail: withoutUrlCredentials(scrub(error.detail, secrets)) };
  const notice = `The rest of the engine's message is left out, as it may quote ${sensitivity.subject}. Run the plan to read it.`;
  return {
    ...error,
    summary: isLanguageError(error) ? summary : /^(?:[A-Za-z]+(?: |$))*/.exec(summary)?.[0].trim() || "an error",
    detail: [...sensitivity.safeParagraphs.map((paragraph) => scrub(paragraph, secrets)), notice].join("\n\n"),
  };
}
