// Plans made from attribute values, for the providers whose services have no emulator.
import { parsePlan } from "../../src/engine/plan.ts";
import type { JsonObject } from "../../src/eval/json.ts";
import { ModuleLoader } from "../../src/modules/module.ts";
import { loadBaseSource, loadRootSource } from "../../src/roots/root-source.ts";
import { joinSourcesToPlan } from "../../src/runner/read-plan.ts";
import { memorySources, NOTHING_SUPPLIED } from "./memory.ts";

/** Without `before` the resource is created, and without `after` it is destroyed. */
export interface ChangeValues {
  readonly type: string;
  readonly before?: JsonObject;
  readonly after?: JsonObject;
  readonly unknown?: JsonObject;
  /** The body of the resource's block. */
  readonly source?: string;
}

/** Builds a root whose plan has `changes`. The resource at index N is named `rN`. */
export function buildPlannedRoot(...changes: ChangeValues[]) {
  const resourceChanges = changes.map(({ type, before, after, unknown }, index) => ({
    mode: "managed",
    type,
    name: `r${index}`,
    change: { actions: [!before ? "create" : after ? "update" : "delete"], before, after, after_unknown: unknown },
  }));
  const planJson = { format_version: "1.2", planned_values: {}, resource_changes: resourceChanges };
  const blocks = changes.map(({ type, source = "" }, index) => `resource "${type}" "r${index}" {\n${source}\n}\n`);
  const loader = new ModuleLoader(memorySources({ "main.tf": blocks.join("") }), "terraform");
  const head = loadRootSource(loader, ".", NOTHING_SUPPLIED);
  const base = loadBaseSource(head, loader, ".", NOTHING_SUPPLIED);
  const saved = { plan: parsePlan(JSON.stringify(planJson)), stored: undefined };
  return joinSourcesToPlan({ head, base, workspace: "default", shortCircuits: true }, saved, []);
}
