import { posix } from "node:path";
import { attributeOf, blocksOf } from "../../hcl/walk.ts";
import type { Sources } from "../../modules/sources.ts";
import { type Place, startOf } from "../../report/finding.ts";
import { readBody, STACK_FILE } from "../../roots/terragrunt-files.ts";
import { readUnit } from "../../roots/terragrunt.ts";
import type { RuleClaim } from "../../rules/rule.ts";
import type { PlanChanges } from "./plan-changes.ts";

/** The line of a unit that names its module, or else that of the stack that names the unit. */
function sourceLineOf(sources: Sources, folder: string): Place {
  const { file, generated } = readUnit(sources, folder);
  if (file === undefined)
    return generated ? startOf(generated.declaredAt) : { file: posix.join(folder, STACK_FILE), line: 1 };
  const [source] = blocksOf(readBody(sources, file), "terraform").flatMap(
    (block) => attributeOf(block, "source") ?? [],
  );
  return source ? startOf(source) : { file, line: 1 };
}

/** A finding in a downloaded or generated file belongs to the unit, which is what the user can change. */
export function atUnit(claim: RuleClaim, sources: Sources, unit: string): RuleClaim {
  const { file, line, fix, cause } = claim.finding;
  if (sources.read(file)) return claim;
  const inner = { file, line, message: "This is in the module that the unit names." };
  const moved = { ...claim.finding, ...sourceLineOf(sources, unit), endLine: undefined, cause: [...cause, inner] };
  return {
    ...claim,
    finding: { ...moved, fix: fix && { description: fix.description, configuration: fix.configuration } },
  };
}

/** The same for the block of a resource that is lost. An origin is an edit, so it lies in the repository already. */
export function changesAtUnit(changes: PlanChanges, sources: Sources, unit: string): PlanChanges {
  const losses = changes.losses.map((loss) =>
    sources.read(loss.declaredAt.file) ? loss : { ...loss, declaredAt: sourceLineOf(sources, unit) },
  );
  return { ...changes, losses };
}
