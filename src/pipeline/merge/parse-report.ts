import * as z from "zod/mini";
import { anyJson } from "../../engine/state.ts";
import { code, SEVERITIES } from "../../report/finding.ts";
import { Refusal } from "../../report/refusal.ts";
import { makeReport, type Report, UNTRIED_REASONS } from "../../report/report.ts";
import { ORIGIN_KINDS, RESOURCE_ACTIONS } from "../../report/resource-change.ts";
import { RULE_NAMES } from "../../rules/index.ts";

const text = z.string();
const texts = z.array(text);
const count = z.int().check(z.gte(0));
const maybe = z.optional;
const damage = z.enum(["replace", "destroy", "update"]);
const place = { file: text, line: count, endLine: maybe(count) };

const impact = z.array(
  z.looseObject({
    address: text,
    action: damage,
    attributes: maybe(texts),
    previousAddress: maybe(text),
    takesPlaceOf: maybe(text),
    withFix: maybe(z.union([damage, z.literal("none")])),
    root: maybe(text),
  }),
);

const cause = z.array(z.looseObject({ ...place, message: text }));

// Objects are loose, so that fields which a later release adds pass through a merge.
const finding = z.looseObject({
  rule: z.enum(RULE_NAMES),
  severity: z.enum(SEVERITIES),
  ...place,
  title: text,
  message: text,
  detail: maybe(text),
  subject: text,
  roots: texts,
  cause,
  alsoAt: maybe(z.array(z.looseObject({ ...place, subject: maybe(text) }))),
  impact,
  witness: maybe(
    z.looseObject({ vars: maybe(z.record(text, z.json())), tfvars: maybe(text), emptyResult: maybe(text) }),
  ),
  fix: maybe(
    z.looseObject({
      description: text,
      edits: maybe(z.array(z.looseObject({ ...place, endLine: count, before: texts, after: texts }))),
      commands: maybe(texts),
      configuration: maybe(text),
      partial: maybe(z.boolean()),
      confirmed: maybe(z.boolean()),
      stillLost: maybe(impact),
    }),
  ),
  proof: z.enum(["confirmed", "unchecked"]),
  proofReason: maybe(text),
  introduced: maybe(z.boolean()),
  inBase: maybe(z.boolean()),
  reads: maybe(z.array(z.string())),
  failsPlan: maybe(z.boolean()),
  needsLabel: maybe(z.boolean()),
  ignored: maybe(
    z.looseObject({ by: z.enum(["comment", "label", "removed"]), reason: text, added: maybe(z.boolean()) }),
  ),
});

const flag = maybe(z.boolean());
const preview = maybe(z.looseObject({ value: z.json(), references: texts }));
const values = { before: anyJson, after: anyJson, unknown: flag, preview, digest: maybe(text), volatile: flag };
const identity = z.record(text, z.json());
const anyPlace = { file: maybe(text), line: maybe(count) };

const attributes = z.array(
  z.looseObject({
    path: text,
    ...values,
    forcesReplacement: z.boolean(),
    computed: flag,
    blocks: maybe(z.array(z.looseObject({ path: text, identity }))),
    origin: maybe(z.enum(ORIGIN_KINDS)),
    ...anyPlace,
  }),
);

const unrecognizedKind = { field: text, actions: maybe(texts), mode: maybe(text), reason: maybe(text) };

const invocation = z.looseObject({
  address: text,
  trigger: z.looseObject({ kind: text, resource: maybe(text), event: maybe(text) }),
  origin: z.enum(ORIGIN_KINDS),
  ...anyPlace,
  attributes,
});

const resource = z.looseObject({
  address: text,
  previousAddress: maybe(text),
  action: z.enum(RESOURCE_ACTIONS),
  forgetsOldObject: flag,
  unrecognized: maybe(z.looseObject(unrecognizedKind)),
  createsFirst: flag,
  imported: flag,
  importId: maybe(text),
  identity: maybe(identity),
  zeroValueAttributes: maybe(attributes),
  importDigest: maybe(text),
  provisionerDigest: maybe(text),
  argumentNames: maybe(texts),
  holdsData: flag,
  origin: z.enum(ORIGIN_KINDS),
  ...anyPlace,
  cause,
  attributes,
});

const remarks = maybe(z.array(z.looseObject({ summary: text, detail: maybe(text), ...anyPlace })));

const root = z.looseObject({
  path: text,
  environment: maybe(text),
  status: z.enum(["planned", "scanned", "failed", "error", "deleted"]),
  movedTo: maybe(text),
  error: maybe(text),
  detail: maybe(text),
  suggestedConfig: maybe(text),
  engine: maybe(z.looseObject({ name: z.enum(["Terraform", "OpenTofu"]), version: text })),
  changes: maybe(z.looseObject({ add: count, change: count, replace: count, destroy: count })),
  resources: maybe(z.array(resource)),
  outputs: maybe(z.array(z.looseObject({ name: text, action: z.enum(["create", "update", "destroy"]), ...values }))),
  invocations: maybe(z.array(invocation)),
  unrecognizedChanges: maybe(z.array(z.looseObject({ ...unrecognizedKind, address: maybe(text) }))),
  failedChecks: remarks,
  warnings: remarks,
  digestScope: maybe(
    z.looseObject({
      version: count,
      excludedVariables: maybe(texts),
      excludedFiles: maybe(texts),
      partialFileSets: maybe(z.array(z.looseObject({ pattern: text, files: texts }))),
      excludedModules: maybe(texts),
      backendFiles: maybe(texts),
    }),
  ),
  stateLocationDigest: maybe(text),
  untried: maybe(z.array(z.looseObject({ ...place, reason: z.enum(UNTRIED_REASONS) }))),
  notes: texts,
});

const report = z.object({
  version: z.literal(1),
  mode: z.enum(["check", "scan"]),
  verdict: z.enum(["pass", "fail", "error"]),
  policy: z.object({ failOn: z.enum(SEVERITIES), warnOnly: z.boolean() }),
  errors: texts,
  roots: z.array(root),
  findings: z.array(finding),
});

/** Reads a stored JSON report. Throws a `Refusal` that calls it by `name`. */
export function parseReport(json: string, name: string): Report {
  const refuse = (fault: string): Refusal =>
    new Refusal(`${code(name)} is not a plangate report: ${fault}. Write it again with \`--format json\`.`);
  let content: unknown;
  try {
    // `trim` also drops a byte order mark.
    content = JSON.parse(json.trim());
  } catch {
    if (json.includes("\0")) throw new Refusal(`${code(name)} is not UTF-8 text. Save it as UTF-8.`);
    throw refuse(json.trim() === "" ? "it is empty" : "it is not JSON, or it was cut short");
  }

  const { data: stamp } = z.object({ version: z.number(), verdict: text }).safeParse(content);
  if (stamp && stamp.version > 1) {
    throw new Refusal(`${code(name)} is a report of version ${stamp.version}. Merge with the plangate that wrote it.`);
  }
  const { data, error } = report.safeParse(content);
  if (!data) throw refuse(`${code(error.issues[0]?.path.join(".") || "version")} is missing or wrong`);
  const parsed = makeReport(data);
  if (parsed.verdict !== data.verdict) throw refuse("its verdict does not follow from its findings and roots");
  return parsed;
}
