import { type Waivers, waiversOf, willCount } from "../../policy/waivers.ts";
import { conclude, type Proofs } from "../../proof/conclude.ts";
import { NO_SECRETS } from "../../redaction/secrets.ts";
import type { Selection } from "../../roots/selection.ts";
import type { Options } from "../../settings/options.ts";
import type { TargetResult } from "../pipeline.ts";
import { remarksOn } from "../run-rules.ts";
import { hasPlannedRoot } from "./file-users.ts";
import type { Examination, Planner } from "./planner.ts";
import { prove } from "./prove.ts";
import { addLossFindings, addUnprotectedMoveFindings } from "./report-losses.ts";
import { withClaimsAcrossRoots } from "./turnover.ts";

function resultOf(examination: Examination, proofs: Proofs, waivers: Waivers): TargetResult {
  if (!examination.report) {
    const findings = remarksOn("gap", { kind: "excluded-unit", ...examination.exclusion }, [examination.name]);
    return { root: undefined, findings, secrets: NO_SECRETS };
  }
  if (!examination.firstPlan) return { root: examination.report, findings: [], secrets: NO_SECRETS };
  const { name, report, claims, losses, secrets, addresses, firstPlan } = examination;
  const proved = claims.flatMap((claim) => conclude(claim, proofs) ?? []);
  const findings = proved.map((finding) => ({ ...finding, roots: [name] }));
  const result = addUnprotectedMoveFindings({ root: report, findings, secrets, addresses }, waivers);
  return addLossFindings(result, firstPlan.root.target, losses, waivers);
}

/** Has the engine confirm what it can of the examinations' claims, and gives a result for each. */
export async function provedResults(
  examinations: readonly Examination[],
  planner: Planner,
  selection: Selection,
  options: Options,
): Promise<TargetResult[]> {
  const waivers = waiversOf(selection, planner.run.revisions, options);
  // Policy comes before proof: the fix of a waived finding is not offered, so no other fix may be planned with it.
  const counting = examinations
    .filter(hasPlannedRoot)
    .flatMap((root) =>
      root.claims
        .filter(({ finding }) => finding.severity !== "notice" && willCount(finding, root.name, waivers))
        .map((claim) => ({ root, claim })),
    );
  const proofs = await prove(counting, planner, selection);
  return withClaimsAcrossRoots(examinations).map((examination) => resultOf(examination, proofs, waivers));
}
