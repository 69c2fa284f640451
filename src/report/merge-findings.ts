import {
  type Edit,
  type Finding,
  type Fix,
  furtherLookupsOf,
  type Impact,
  SEVERITIES,
  type UnprovedFinding,
} from "./finding.ts";
import { groupBy } from "./group.ts";

type Group = readonly [Finding, ...Finding[]];

const distinct = <Item>(items: readonly Item[]): Item[] => [
  ...new Map(items.map((item) => [JSON.stringify(item), item])).values(),
];

/** Where the findings are of several roots, each resource says which root it is in. */
function joinImpacts(group: Group, impactOf: (finding: Finding) => readonly Impact[]): Impact[] {
  const namesRoots = new Set(group.flatMap(({ roots }) => roots)).size > 1;
  return distinct(
    group.flatMap((finding) =>
      impactOf(finding).map((item) => (namesRoots ? { ...item, root: item.root ?? finding.roots[0] } : item)),
    ),
  );
}

/** Two insertions before the same line collide too: each was written without the other in mind. */
export const collide = (a: Edit, b: Edit): boolean =>
  a.file === b.file && (a.line === b.line || (a.line <= b.endLine && b.line <= a.endLine));

/** Blocks name the instance keys of one state, so blocks that differ between roots get a heading with their roots. */
function mergeConfigurations(group: Group): string | undefined {
  const findingsByConfiguration = groupBy(
    group.filter(({ fix }) => fix?.configuration !== undefined),
    ({ fix }) => fix?.configuration ?? "",
  );
  const allRoots = new Set(group.flatMap(({ roots }) => roots));
  const sections = [...findingsByConfiguration].map(([configuration, findings]) => {
    const roots = [...new Set(findings.flatMap((finding) => finding.roots))];
    const rootList = roots.map((root) => JSON.stringify(root)).join(", ");
    return roots.length === allRoots.size ? configuration : `# Only for ${rootList}:\n${configuration}`;
  });
  return sections.length > 0 ? sections.join("\n\n") : undefined;
}

/** Roots can need edits of their own beside the shared ones, such as `moved` blocks. */
function mergeFixes(group: Group): Fix | undefined {
  const fixes = group.flatMap(({ fix }) => fix ?? []);
  const lead = fixes.find(({ edits }) => edits) ?? fixes[0];
  if (!lead) return undefined;
  const configuration = mergeConfigurations(group);
  const advice: Fix = { description: lead.description, ...(configuration !== undefined && { configuration }) };
  if (fixes.some(({ commands }) => String(commands) !== String(lead.commands))) {
    // One root's commands would move the wrong objects in another.
    const description = `${lead.description} The roots need different commands: check each alone to see them.`;
    return { ...advice, description };
  }
  if (!lead.edits && !lead.confirmed) return { ...lead, ...advice };
  const edits = distinct(fixes.flatMap((fix) => fix.edits ?? []));
  if (edits.some((edit, at) => edits.slice(0, at).some((earlier) => collide(earlier, edit)))) return advice;
  const confirmed = group.every(({ fix }) => fix?.confirmed === true);
  // A report of an earlier release does not say what is still lost.
  const isKnown = confirmed && fixes.every(({ stillLost }) => stillLost);
  const stillLost = isKnown ? joinImpacts(group, ({ fix }) => fix?.stillLost ?? []) : undefined;
  return { ...lead, ...advice, ...(lead.edits && { edits }), confirmed, stillLost };
}

function mergeProofs(group: Group, fix: Fix | undefined): Pick<Finding, "proof" | "proofReason" | "witness"> {
  const witnessed = group.filter(({ witness }) => witness);
  // One root in which the engine fails on a witness is proof enough. A fix has to work in all of them.
  const shown = witnessed.find(({ proof }) => proof === "confirmed") ?? witnessed[0];
  if (shown) return { witness: shown.witness, proof: shown.proof, proofReason: shown.proofReason };
  const unchecked = group.find(({ proof }) => proof === "unchecked");
  if (unchecked) return { proof: "unchecked", proofReason: unchecked.proofReason };
  return fix && !fix.confirmed
    ? { proof: "unchecked", proofReason: "Its roots need different commands, or different edits of the same lines." }
    : { proof: "confirmed" };
}

const weight = ({ failsPlan, ignored, severity }: Finding): number =>
  failsPlan ? -1 : SEVERITIES.indexOf(severity) + (ignored ? SEVERITIES.length : 0);

function mergeGroup(group: Group): Finding {
  if (group.length === 1) return group[0];
  const worst = group.reduce((a, b) => (weight(b) < weight(a) ? b : a));
  const roots = [...new Set(group.flatMap((finding) => finding.roots))].sort();
  // The message is the worst one's, and the witness and the advice should go with it.
  const worstFirst: Group = [worst, ...group.filter((finding) => finding !== worst)];
  const fix = mergeFixes(worstFirst);
  // Shards have each grouped their own lookups.
  const alsoAt = distinct(group.flatMap(furtherLookupsOf));
  return {
    ...worst,
    roots,
    impact: joinImpacts(group, ({ impact }) => impact),
    fix,
    ...(alsoAt.length > 0 && worst.witness && { alsoAt }),
    ...mergeProofs(worstFirst, fix),
    introduced: group.some(({ introduced }) => introduced) || worst.introduced,
    inBase: group.every(({ inBase }) => inBase) || undefined,
  };
}

/** The same for the findings that one cause gives in several roots. */
export const causeKey = ({ rule, file, line, subject }: UnprovedFinding): string =>
  [rule, file, line, subject].join("\0");

/** One cause is one finding, in however many roots it arises. It is as severe as in the worst of them. */
export function mergeFindings(findings: readonly Finding[]): Finding[] {
  const groups = groupBy(findings, causeKey);
  return [...groups.values()].map(mergeGroup);
}
