import { isExpendable, isProtected } from "../../policy/address-patterns.ts";
import { createAcknowledgementFinder } from "../../policy/loss-acknowledgements.ts";
import { type Waivers, willBlock } from "../../policy/waivers.ts";
import { rootName } from "../../report/report.ts";
import type { Target } from "../../roots/target.ts";
import type { DataLoss, Loss } from "../../rules/loss.ts";
import type { TargetResult } from "../pipeline.ts";
import { remarksOn } from "../run-rules.ts";

/**
 * Returns `result` with a finding for each of `losses` that loses data and that no other blocking finding covers.
 * The resources whose objects hold data are marked with `holdsData`.
 */
export function addLossFindings(
  result: TargetResult,
  target: Target,
  losses: readonly Loss[],
  waivers: Waivers,
): TargetResult {
  const { root, findings } = result;
  const { gate } = waivers.configuration;
  const lossesOfData = losses.filter((loss) => loss.evidence !== undefined || isProtected(loss.resource, gate));
  if (!root || lossesOfData.length === 0) return result;

  const name = rootName(root);
  const impact = findings.filter((finding) => willBlock(finding, name, waivers)).flatMap((finding) => finding.impact);
  const coveredAddresses = new Set(impact.filter(({ action }) => action !== "update").map(({ address }) => address));
  const findAcknowledgement = createAcknowledgementFinder(target, waivers);
  const uncovered = lossesOfData
    .filter(({ kind, resource }) => kind === "update" || !coveredAddresses.has(resource.address))
    .map((loss): DataLoss => {
      const needsLabel = isProtected(loss.resource, gate);
      return {
        ...loss,
        isProtected: needsLabel,
        isExpendable: isExpendable(loss.resource, gate),
        acknowledgement: needsLabel ? undefined : findAcknowledgement(loss),
        engine: root.engine,
      };
    });

  const dataHolders = new Set(
    lossesOfData.filter(({ kind }) => kind !== "update").map(({ resource }) => resource.address),
  );
  const resources = root.resources?.map((resource) =>
    dataHolders.has(resource.address) ? { ...resource, holdsData: true } : resource,
  );
  return { ...result, root: { ...root, resources }, findings: [...findings, ...remarksOn("loss", uncovered, [name])] };
}

/** Returns `result` with a warning for each move that takes a resource out of `protect` once it is applied. */
export function addUnprotectedMoveFindings(result: TargetResult, { configuration }: Waivers): TargetResult {
  const { root, findings } = result;
  const { gate, head, path } = configuration;
  const moves = (root?.resources ?? [])
    .filter(({ address, previousAddress, action }) => {
      const wasProtected = previousAddress !== undefined && isProtected({ address: previousAddress }, gate);
      return wasProtected && action !== "destroy" && !isProtected({ address }, head);
    })
    .map((resource) => ({ resource, location: { file: path, line: 1 } }));
  return root && moves.length > 0
    ? { ...result, findings: [...findings, ...remarksOn("moves", moves, [rootName(root)])] }
    : result;
}
