import type { InvocationTrigger } from "../engine/action-invocations.ts";
import type { UnrecognizedChange, UnrecognizedKind } from "../engine/unrecognized-changes.ts";
import type { Json, JsonObject } from "../eval/json.ts";
import type { CauseStep, Edit, Finding, Fix, FurtherPlace, Impact, Place, Prose, Witness } from "../report/finding.ts";
import type { RootReport } from "../report/report.ts";
import type {
  ActionInvocation,
  AttributeChange,
  BlockIdentity,
  ChangeOrigin,
  EngineRemark,
  OutputChange,
  ResourceChange,
  ValueChange,
  ValuePreview,
} from "../report/resource-change.ts";
import { QuotedSecrets, quotedStringsIn } from "./quoted-secrets.ts";
import { scrub, type Secrets, showsSecret } from "./secrets.ts";
import { withoutUrlCredentials } from "./urls.ts";

// The one exit: every finding and every root's report passes through here on its way into a report.

type Treatment<Field> = (value: Field, secrets: QuotedSecrets) => Field;

/** A treatment for every field, optional or not, so that a new field does not compile until it has one. */
type Treatments<Whole> = { readonly [Name in keyof Required<Whole>]: Treatment<Whole[Name]> };

const fields =
  <Whole extends object>(treatments: Treatments<Whole>): Treatment<Whole> =>
  (whole, secrets) => {
    const redacted = { ...whole };
    for (const name in whole) {
      // A spread can bring in a field that the type does not have.
      if (name in treatments) redacted[name] = treatments[name](whole[name], secrets);
      else Reflect.deleteProperty(redacted, name);
    }
    return redacted;
  };

const each =
  <Item>(treatment: Treatment<Item>): Treatment<readonly Item[]> =>
  (items, secrets) =>
    items.map((item) => treatment(item, secrets));

const ifSet =
  <Field>(treatment: Treatment<Field>): Treatment<Field | undefined> =>
  (value, secrets) =>
    value === undefined ? undefined : treatment(value, secrets);

/** For what cannot hold a secret: numbers, our own words, and text that is committed to the repository. */
const keep = <Field>(value: Field): Field => value;
const prose: Treatment<Prose> = (text, secrets) => secrets.hideInProse(text);
const address: Treatment<string> = (text, secrets) => secrets.hideInAddress(text);

/** `redactEngineError` has dropped what may be made from a secret, which only the error's place can tell. */
const engineText = ifSet<string>((text, { secrets }) => withoutUrlCredentials(scrub(text, secrets)));

const steps = each(fields<CauseStep>({ file: keep, line: keep, endLine: keep, message: prose }));

const PLACE: Treatments<Place> = { file: keep, line: keep, endLine: keep };

function addsSecret(edits: readonly Edit[], secrets: QuotedSecrets): boolean {
  const present = new Set(edits.flatMap(({ before }) => quotedStringsIn(before.join("\n"))));
  const written = edits.flatMap(({ after }) => quotedStringsIn(after.join("\n")));
  return written.some((quoted) => !present.has(quoted) && secrets.has(quoted));
}

/** An edit with a secret taken out would write nonsense, so only the advice is left. */
function withoutSecretEdits(finding: Finding, secrets: QuotedSecrets): Finding {
  const { fix } = finding;
  if (!fix?.edits || !addsSecret(fix.edits, secrets)) return finding;
  const proofReason = "Its edit would show a secret, so it has to be made by hand.";
  return { ...finding, fix: { description: fix.description }, proof: "unchecked", proofReason };
}

const witnessFields = fields<Witness>({ vars: keep, tfvars: keep, emptyResult: ifSet(address) });

/** A witness with a secret taken out would no longer be one, so it is dropped whole. */
const witness: Treatment<Witness | undefined> = (given, secrets) => {
  const hasSecret = quotedStringsIn(given?.tfvars ?? "").some((quoted) => secrets.hasDistinctive(quoted));
  return given && !hasSecret ? witnessFields(given, secrets) : undefined;
};

const impact = each(
  fields<Impact>({
    address,
    previousAddress: ifSet(address),
    action: keep,
    attributes: keep,
    takesPlaceOf: ifSet(address),
    withFix: keep,
    root: keep,
  }),
);

/** A command with a key taken out would move the wrong object, and the others depend on it, so all are dropped. */
const commands: Treatment<Fix["commands"]> = (lines, secrets) => {
  const unquoted = lines?.map((line) => line.replaceAll(String.raw`'\''`, "'"));
  return unquoted?.some((line) => secrets.hideInAddress(line) !== line) ? undefined : lines;
};

const findingFields = fields<Finding>({
  ...PLACE,
  rule: keep,
  severity: keep,
  title: prose,
  message: prose,
  detail: engineText,
  subject: prose,
  roots: keep,
  cause: steps,
  alsoAt: ifSet(each(fields<FurtherPlace>({ ...PLACE, subject: ifSet(prose) }))),
  reads: ifSet(each(address)),
  impact,
  witness,
  // `withoutSecretEdits` has judged the edits.
  fix: ifSet(
    fields<Fix>({
      description: prose,
      edits: keep,
      partial: keep,
      commands,
      configuration: engineText,
      confirmed: keep,
      stillLost: ifSet(impact),
    }),
  ),
  proof: keep,
  proofReason: ifSet(prose),
  introduced: keep,
  inBase: keep,
  failsPlan: keep,
  needsLabel: keep,
  ignored: keep,
});

/** `SafeValues` has hidden what may be made from a secret, which only the source can tell. */
const value: Treatment<Json | undefined> = (json, { secrets }) =>
  json !== undefined && showsSecret(json, secrets) ? undefined : json;

/** An instance key may be escaped inside `preview.value`, so a secret key drops the whole preview. */
const redactPreview: Treatment<ValuePreview | undefined> = (preview, secrets) => {
  if (!preview || showsSecret([preview.value, preview.references], secrets.secrets)) return undefined;
  const hasSecretKey = preview.references.some((reference) => secrets.hideInAddress(reference) !== reference);
  return hasSecretKey ? undefined : { value: preview.value, references: preview.references };
};

const redactIdentity: Treatment<JsonObject> = (identity, { secrets }) =>
  Object.fromEntries(Object.entries(identity).filter(([, json]) => !showsSecret(json, secrets)));

const redactPath: Treatment<string> = (path, { secrets }) => scrub(path, secrets);

const VALUES: Treatments<ValueChange> = {
  before: value,
  after: value,
  unknown: keep,
  preview: redactPreview,
  digest: keep,
  volatile: keep,
};
const ORIGIN: Treatments<ChangeOrigin> = { origin: keep, file: keep, line: keep };

const attributeFields = fields<AttributeChange>({
  ...VALUES,
  origin: keep,
  file: keep,
  line: keep,
  path: redactPath,
  blocks: ifSet(each(fields<BlockIdentity>({ path: redactPath, identity: redactIdentity }))),
  forcesReplacement: keep,
  computed: keep,
});

const UNRECOGNIZED_KIND: Treatments<UnrecognizedKind> = { field: keep, actions: keep, mode: keep, reason: keep };

const invocationFields = fields<ActionInvocation>({
  ...ORIGIN,
  address,
  trigger: fields<InvocationTrigger>({ kind: keep, resource: ifSet(address), event: keep }),
  attributes: each(attributeFields),
});

const resourceChangeFields = fields<ResourceChange>({
  ...ORIGIN,
  address,
  previousAddress: ifSet(address),
  action: keep,
  forgetsOldObject: keep,
  unrecognized: ifSet(fields(UNRECOGNIZED_KIND)),
  createsFirst: keep,
  imported: keep,
  importId: (id, { secrets }) => (id !== undefined && showsSecret(id, secrets) ? undefined : id),
  identity: ifSet(redactIdentity),
  zeroValueAttributes: ifSet(each(attributeFields)),
  importDigest: keep,
  provisionerDigest: keep,
  argumentNames: keep,
  holdsData: keep,
  cause: steps,
  attributes: each(attributeFields),
});

const remarks = ifSet(
  each(
    fields<EngineRemark>({
      summary: (text, { secrets }) => scrub(text, secrets),
      detail: engineText,
      file: keep,
      line: keep,
    }),
  ),
);

const rootFields = fields<RootReport>({
  path: keep,
  environment: keep,
  status: keep,
  movedTo: keep,
  error: ifSet(prose),
  detail: engineText,
  suggestedConfig: keep,
  engine: keep,
  changes: keep,
  resources: ifSet(each(resourceChangeFields)),
  outputs: ifSet(each(fields<OutputChange>({ ...VALUES, name: keep, action: keep }))),
  invocations: ifSet(each(invocationFields)),
  unrecognizedChanges: ifSet(each(fields<UnrecognizedChange>({ ...UNRECOGNIZED_KIND, address: ifSet(address) }))),
  failedChecks: remarks,
  warnings: remarks,
  digestScope: keep,
  stateLocationDigest: keep,
  untried: keep,
  notes: each(prose),
});

export function redactFindings(findings: readonly Finding[], secrets: Secrets): Finding[] {
  const quoted = new QuotedSecrets(secrets);
  return findings.map((finding) => findingFields(withoutSecretEdits(finding, quoted), quoted));
}

export const redactRoot = (root: RootReport, secrets: Secrets): RootReport =>
  rootFields(root, new QuotedSecrets(secrets));
