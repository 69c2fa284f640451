import type { ChangeCounts, Report } from "../report/report.ts";
import type { ResourceChange } from "../report/resource-change.ts";

/**
 * The outputs that say what the plans do. A later job may be skipped on a zero or on `false`, so where a plan is
 * missing, only what is certain is given.
 */
export function changeOutputs({ mode, errors, roots }: Report): Record<string, number | boolean> {
  if (mode === "scan") return {};
  const present = roots.filter(({ status }) => status !== "deleted");
  const total = (name: keyof ChangeCounts): number =>
    present.reduce((sum, { changes }) => sum + (changes?.[name] ?? 0), 0);
  const resources = present.flatMap((root) => root.resources ?? []);
  const count = (isOne: (resource: ResourceChange) => boolean): number => resources.filter(isOne).length;
  const counts = {
    add: total("add"),
    change: total("change"),
    replace: total("replace"),
    destroy: total("destroy"),
    import: count(({ action, imported }) => action === "import" || imported === true),
    move: count(({ previousAddress }) => previousAddress !== undefined),
    forget: count(({ action }) => action === "forget"),
    invoke: present.flatMap((root) => root.invocations ?? []).length,
  };
  const hasChanges =
    Object.values(counts).some((each) => each > 0) ||
    present.some(({ outputs = [], unrecognizedChanges = [] }) => outputs.length + unrecognizedChanges.length > 0);
  const isComplete = errors.length === 0 && present.every((root) => root.status === "planned" && root.resources);
  if (isComplete) return { ...counts, "has-changes": hasChanges };
  return hasChanges ? { "has-changes": true } : {};
}
