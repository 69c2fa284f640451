import { isDeepStrictEqual } from "node:util";
import type { Finding, Fix, FurtherPlace, Place } from "./finding.ts";
import { groupBy } from "./group.ts";
import { collide } from "./merge-findings.ts";
import { counted, either } from "./phrases.ts";

type Group = readonly [Finding, ...Finding[]];

const furtherPlace = ({ file, line, endLine, subject }: Finding): FurtherPlace => ({
  file,
  line,
  ...(endLine !== undefined && { endLine }),
  subject,
});

const byPlace = (a: Place, b: Place): number => (a.file < b.file ? -1 : Number(a.file > b.file)) || a.line - b.line;

/** The fixes of all the places that can be written together. Confirmed ones are never mixed with others. */
function fixForAllPlaces([lead, ...others]: Group): Fix | undefined {
  const { fix } = lead;
  if (!fix?.edits) return fix;
  const edits = [...fix.edits];
  let left = 0;
  for (const other of others) {
    const own = other.fix?.confirmed === fix.confirmed ? other.fix?.edits : undefined;
    const fresh = own?.filter((edit) => !edits.some((known) => isDeepStrictEqual(known, edit)));
    if (!fresh || fresh.some((edit) => edits.some((known) => collide(known, edit)))) left++;
    else edits.push(...fresh);
  }
  const sentences = [
    fix.description,
    edits.length > fix.edits.length && "The edits do the like for other places.",
    left > 0 && `${counted(left, "place")} ${either(left, "is", "are")} left to change by hand.`,
  ];
  const description = sentences.filter(Boolean).join(" ");
  return { ...fix, description, edits: edits.sort(byPlace), ...(left > 0 && { partial: true }) };
}

/** The finding that has most to show comes first. */
const rank = ({ fix, proof }: Finding): number =>
  Number(proof !== "confirmed") * 4 + Number(fix?.confirmed !== true) * 2 + Number(!fix?.edits);

function join(group: Group): Finding {
  const [lead = group[0], ...others] = group.toSorted((a, b) => rank(a) - rank(b) || byPlace(a, b));
  if (others.length === 0) return lead;
  const alsoAt = others.map(furtherPlace).sort(byPlace);
  return { ...lead, alsoAt, fix: fixForAllPlaces([lead, ...others]) };
}

/**
 * One input that breaks several lookups is one finding, with the others in `alsoAt`. Findings stay apart if they differ
 * in what decides whether they count: their severity, their waiver, or being new.
 */
export function groupByWitness(findings: readonly Finding[]): Finding[] {
  const groups = groupBy(findings, (finding) => {
    const { rule, roots, witness, severity, introduced, ignored } = finding;
    return witness
      ? JSON.stringify([rule, roots, witness.tfvars, witness.emptyResult, severity, introduced, ignored])
      : finding;
  });
  return [...groups.values()].map(join);
}
