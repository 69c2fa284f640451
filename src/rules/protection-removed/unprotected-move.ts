import { locateFinding } from "../../analysis/changes/finding-origin.ts";
import { code } from "../../report/finding.ts";
import { names } from "../../report/phrases.ts";
import type { UnprotectedMove } from "../loss.ts";
import type { DraftFinding } from "../rule.ts";

/** Builds one finding for `moves`, which one `moved` block causes. */
export function buildUnprotectedMoveFinding(moves: readonly [UnprotectedMove, ...UnprotectedMove[]]): DraftFinding {
  const [{ resource: first, location }] = moves;
  const addresses = names(moves.map(({ resource }) => resource.address));
  return {
    severity: "warning",
    ...locateFinding(first, location),
    title: `moves ${names(moves.map(({ resource }) => resource.previousAddress ?? resource.address))} out of ${code("protect")}`,
    message: `The config file protects only the old address. Once this move is applied, nothing protects ${addresses}.`,
    subject: `${first.address} (protect)`,
    cause: [],
    impact: moves.map(({ resource: { address, previousAddress } }) => ({ address, previousAddress, action: "update" })),
    fix: { description: `Add ${addresses} to \`protect\` in this pull request.` },
  };
}
