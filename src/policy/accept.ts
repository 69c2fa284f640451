// What a maintainer was shown is kept as digests, because a comment has little room for it.
import { createHash } from "node:crypto";
import { type Finding, oneForEachLookup } from "../report/finding.ts";
import { fingerprintOf } from "../report/fingerprint.ts";
import { groupBy } from "../report/group.ts";
import { listLostImpact } from "./lost-impact.ts";

export const DIGEST_LENGTH = 8;

/** A finding that is left out cannot be accepted, and goes on blocking. */
const MAX_FINDINGS = 400;
const MAX_PARTS = 2000;

export interface Acceptance {
  /** From `digestsOf` and `digestOfFingerprint`. */
  readonly digests: ReadonlySet<string>;
  readonly reason: string;
}

const digest = (...words: readonly unknown[]): string =>
  createHash("sha256").update(JSON.stringify(words)).digest("base64").slice(0, DIGEST_LENGTH);

/** One for each root of the finding, one for each resource that it loses there, and one if it is an error. */
function partsOf(finding: Finding): string[] {
  const { roots, severity } = finding;
  const fingerprint = fingerprintOf(finding);
  const losses = listLostImpact(finding).map(({ root = roots[0], address, action }) =>
    JSON.stringify([root, address, action]),
  );
  // Instances whose keys are hidden share an address, so they are counted.
  const counted = [...groupBy(losses, (loss) => loss).values()].flatMap((same) => [...same.entries()]);
  return [
    digest("finding", fingerprint),
    ...(severity === "error" ? [digest("error", fingerprint)] : []),
    ...roots.map((root) => digest("root", fingerprint, root)),
    ...counted.map((loss) => digest("loss", fingerprint, loss)),
  ];
}

const wholeOf = (parts: readonly string[]): string => digest("whole", parts.toSorted());

/** Covers a finding in any root, whatever it loses. Comments with a version-1 marker recorded no more than that. */
export const digestOfFingerprint = (fingerprint: string): string => digest("fingerprint", fingerprint);

/**
 * The digests that cover these findings, and whatever is left of them once roots or lost resources drop out.
 * A finding whose parts do not fit gets one digest, which covers it only exactly as it is.
 */
export function digestsOf(worstFirst: readonly Finding[]): Set<string> {
  const digests = new Set<string>();
  for (const parts of worstFirst.flatMap(oneForEachLookup).slice(0, MAX_FINDINGS).map(partsOf)) {
    const fits = digests.size + parts.length <= MAX_PARTS;
    for (const each of fits ? parts : [wholeOf(parts)]) digests.add(each);
  }
  return digests;
}

function isCovered(finding: Finding, digests: ReadonlySet<string>): boolean {
  if (digests.has(digestOfFingerprint(fingerprintOf(finding)))) return true;
  const parts = partsOf(finding);
  return parts.every((part) => digests.has(part)) || digests.has(wholeOf(parts));
}

/** Waives the findings that a maintainer has accepted. A plan that fails cannot be accepted. */
export const accept = (findings: readonly Finding[], { digests, reason }: Acceptance): Finding[] =>
  findings.map((finding) =>
    !finding.ignored && !finding.failsPlan && oneForEachLookup(finding).every((each) => isCovered(each, digests))
      ? { ...finding, ignored: { by: "label", reason } }
      : finding,
  );
