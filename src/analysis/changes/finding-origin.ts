import type { Finding, Place } from "../../report/finding.ts";
import type { ChangeOrigin } from "../../report/resource-change.ts";

/** Returns the edited line of `changeOrigin`, or else `declaredAt`, with the flags that say who caused the finding. */
export function locateFinding(
  { origin, file, line }: ChangeOrigin,
  declaredAt: Place,
): Pick<Finding, "file" | "line" | "introduced" | "inBase"> {
  return {
    ...(file === undefined || line === undefined ? declaredAt : { file, line }),
    introduced: origin === "unknown" ? undefined : origin === "change",
    inBase: (origin !== "change" && origin !== "unknown") || undefined,
  };
}
