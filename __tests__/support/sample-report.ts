import type { Finding } from "../../src/report/finding.ts";
import { makeReport, type Report, type RootReport } from "../../src/report/report.ts";
import type { AttributeChange, ResourceChange } from "../../src/report/resource-change.ts";

export const sampleFinding = (fields: Partial<Finding> = {}): Finding => ({
  rule: "spurious-reread",
  severity: "error",
  file: "main.tf",
  line: 8,
  title: "makes `module.a` wait",
  message: "A read is held back.",
  subject: "module.a",
  roots: ["."],
  cause: [],
  impact: [],
  proof: "unchecked",
  ...fields,
});

export const sampleRoot = (fields: Partial<RootReport> = {}): RootReport => ({
  path: ".",
  status: "planned",
  engine: { name: "Terraform", version: "1.15.5" },
  changes: { add: 2, change: 1, replace: 0, destroy: 0 },
  notes: [],
  ...fields,
});

export const sampleAttribute = (fields: Partial<AttributeChange> = {}): AttributeChange => ({
  path: "size",
  before: 1,
  after: 2,
  forcesReplacement: false,
  ...fields,
});

/** By default, an update that `main.tf:3` causes. */
export function sampleChange(fields: Partial<ResourceChange> = {}): ResourceChange {
  const { origin = "change", action = "update", file = "main.tf", line = 3 } = fields;
  const hasValues = ["create", "update", "replace"].includes(action);
  return {
    address: "t.a",
    action,
    origin,
    ...(origin === "change" && { file, line }),
    cause: origin === "change" ? [{ file, line, message: "is edited." }] : [],
    attributes: hasValues ? [sampleAttribute({ forcesReplacement: action === "replace" })] : [],
    ...fields,
  };
}

/** A root whose counts follow from its resources. */
export function rootWith(resources: readonly ResourceChange[], fields: Partial<RootReport> = {}): RootReport {
  const count = (kind: string) => resources.filter(({ action }) => action === kind).length;
  const changes = {
    add: count("create"),
    change: count("update"),
    replace: count("replace"),
    destroy: count("destroy"),
  };
  return sampleRoot({ resources, changes, ...fields });
}

export const sampleReport = (fields: Partial<Report> = {}): Report =>
  makeReport({
    mode: "check",
    policy: { failOn: "error", warnOnly: false },
    errors: [],
    roots: [sampleRoot()],
    findings: [],
    ...fields,
  });

/** A report with every part that a renderer shows, and `text` in each place that can hold a user's text. */
export function reportAround(text: string): Report {
  const name = `\`${text.replaceAll("`", "'")}\``;
  const prose = `${text} and ${name}${name}${text}`;
  const finding = sampleFinding({
    file: text,
    title: prose,
    message: prose,
    detail: `first\n${text}`,
    subject: text,
    roots: [text, "."],
    cause: [{ file: text, line: 1, message: prose }],
    impact: [
      { address: text, action: "replace", attributes: [text], takesPlaceOf: text, root: `r${text}`, withFix: "none" },
    ],
    witness: { tfvars: `a = ${text}`, emptyResult: `data.${text}` },
    fix: { description: prose, edits: [{ file: text, line: 1, endLine: 1, before: [`-${text}`], after: [text] }] },
    proofReason: prose,
  });
  const place = { file: text, line: 1 };
  const step = { ...place, message: `s ${prose}` };
  const attributes = [
    sampleAttribute({ path: `a${text}`, before: text.replace(/\n/g, "\r"), after: "b", forcesReplacement: true }),
    sampleAttribute({ path: `b${text}`, before: "a\nb", after: `${text}\nc\n${text}`, origin: "change", ...place }),
    sampleAttribute({ path: `c${text}`, before: "{}", after: JSON.stringify({ [text]: [text] }) }),
    sampleAttribute({ path: `d${text}`, before: [text.slice(0, 9)], after: undefined, unknown: true }),
  ];
  const resources = (["replace", "replace", "replace", "replace", "update", "create"] as const).map((action, key) =>
    sampleChange({ address: `${text}[${key}]`, action, ...place, cause: [step, step, step], attributes }),
  );
  const moved = sampleChange({ address: `n${text}`, previousAddress: `o${text}`, action: "move", origin: "unknown" });
  const remarks = [{ summary: `s ${prose}`, detail: `first\n${text}`, ...place }];
  const plan = {
    resources: [...resources, moved],
    outputs: [{ name: `o${text}`, action: "update", before: 1, after: `${text}\nc\n${text}` }] as const,
    invocations: [
      {
        address: text,
        trigger: { kind: "lifecycle", resource: text, event: text },
        origin: "change",
        ...place,
        attributes,
      },
      { address: text, trigger: { kind: `k${text}` }, origin: "unknown", attributes: [] },
    ] as const,
    unrecognizedChanges: [{ field: text, address: text, actions: [text], mode: text, reason: text }],
    failedChecks: remarks,
    warnings: remarks,
  };
  return sampleReport({
    errors: [prose],
    roots: [
      sampleRoot({ path: text, environment: text, notes: [prose], ...plan }),
      sampleRoot({ path: text, status: "error", error: prose, detail: `first\n${text}`, changes: undefined }),
    ],
    findings: [
      finding,
      { ...finding, severity: "notice" },
      { ...finding, ignored: { by: "comment", reason: `r${text}`, added: true } },
      { ...finding, ignored: { by: "label", reason: `r${text}` } },
    ],
  });
}
