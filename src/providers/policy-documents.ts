// Data sources that compute a document from their arguments alone, rendered as their provider does.
import * as z from "zod/mini";

/**
 * Returns the attributes of a data source for `args`, or `undefined` if they cannot be determined.
 * `isUnknown` tells whether a string in `args` contains a placeholder for an unknown value.
 */
export type DocumentRenderer = (
  args: unknown,
  isUnknown: (text: string) => boolean,
) => Readonly<Record<string, string>> | undefined;

const DEFAULT_VERSION = "2012-10-17";

const scalar = z.pipe(z.union([z.string(), z.number(), z.boolean()]), z.transform(String));
/** A single string is the placeholder of a whole list. */
const strings = z.nullish(z.union([z.array(scalar), z.string()]));
const principals = z.optional(z.array(z.object({ type: scalar, identifiers: strings })));

const statementBlock = z.object({
  sid: z.nullish(scalar),
  effect: z.nullish(scalar),
  actions: strings,
  not_actions: strings,
  resources: strings,
  not_resources: strings,
  principals,
  not_principals: principals,
  condition: z.optional(z.array(z.object({ test: scalar, variable: scalar, values: strings }))),
});

const documents = z.nullish(z.array(z.nullable(z.string())));

const documentArguments = z.object({
  version: z.nullish(z.string()),
  policy_id: z.nullish(scalar),
  statement: z.optional(z.array(statementBlock)),
  source_json: z.nullish(z.string()),
  source_policy_documents: documents,
  override_policy_documents: documents,
  override_json: z.nullish(z.string()),
});

const policyDocument = z.object({
  Version: z.optional(z.string()),
  Id: z.optional(z.string()),
  Statement: z.optional(z.array(z.looseObject({ Sid: z.optional(z.string()) }))),
});

type StatementBlock = z.infer<typeof statementBlock>;
type PolicyDocument = z.infer<typeof policyDocument>;
type Statement = NonNullable<PolicyDocument["Statement"]>[number];
type Strings = z.infer<typeof strings>;

/** `&{aws:username}` is the provider's spelling of a policy variable. */
const replaceVariables = (text: string): string => text.replaceAll("&{", "${");
const listStrings = (items: Strings): string[] => [items ?? []].flat().map(replaceVariables);
const listSet = (items: Strings): string[] => [...new Set(listStrings(items))].sort().reverse();
const unwrapSingle = (items: string[]): string | string[] | undefined => (items.length > 1 ? items : items[0]);

function renderPrincipals(blocks: StatementBlock["principals"] = []): unknown {
  const identifiersByType = new Map<string, string[]>();
  for (const { type, identifiers } of blocks)
    identifiersByType.set(type, [...(identifiersByType.get(type) ?? []), ...listSet(identifiers)]);
  if (blocks.length === 0) return undefined;
  if (blocks.length === 1 && identifiersByType.get("*")?.join() === "*") return "*";
  return Object.fromEntries([...identifiersByType].map(([type, items]) => [type, unwrapSingle(items) ?? []]));
}

function renderConditions(blocks: StatementBlock["condition"] = []): unknown {
  const variablesByTest = new Map<string, Map<string, string[]>>();
  for (const { test, variable, values } of blocks) {
    const variables = variablesByTest.get(test) ?? new Map<string, string[]>();
    variablesByTest.set(test, variables.set(variable, [...(variables.get(variable) ?? []), ...listStrings(values)]));
  }
  const tests = [...variablesByTest].map(([test, variables]): [string, unknown] => [
    test,
    Object.fromEntries([...variables].map(([variable, values]) => [variable, unwrapSingle(values) ?? []])),
  ]);
  return tests.length > 0 ? Object.fromEntries(tests) : undefined;
}

const renderStatement = (block: StatementBlock): Statement => ({
  Sid: block.sid ?? undefined,
  Effect: block.effect ?? "Allow",
  Action: unwrapSingle(listSet(block.actions)),
  NotAction: unwrapSingle(listSet(block.not_actions)),
  Resource: unwrapSingle(listSet(block.resources)),
  NotResource: unwrapSingle(listSet(block.not_resources)),
  Principal: renderPrincipals(block.principals),
  NotPrincipal: renderPrincipals(block.not_principals),
  Condition: renderConditions(block.condition),
});

function parseDocument(text: string): PolicyDocument | undefined {
  try {
    return policyDocument.safeParse(JSON.parse(text)).data;
  } catch {
    return undefined;
  }
}

/** A statement replaces an earlier one with the same `Sid`. The highest `Version` and the last `Id` win. */
function mergeDocuments(all: readonly PolicyDocument[]): PolicyDocument {
  const statements = new Map<unknown, Statement>();
  for (const { Sid, ...rest } of all.flatMap(({ Statement = [] }) => Statement)) {
    if (Sid) statements.set(Sid, { Sid, ...rest });
    else statements.set(rest, rest);
  }
  return {
    Version: all
      .flatMap(({ Version }) => Version ?? [])
      .sort()
      .at(-1),
    Id: all.findLast(({ Id }) => Id)?.Id,
    Statement: statements.size > 0 ? [...statements.values()] : undefined,
  };
}

const renderIamPolicyDocument: DocumentRenderer = (args, isUnknown) => {
  const { data } = documentArguments.safeParse(args);
  if (!data) return undefined;
  const parseAll = (texts: readonly (string | null | undefined)[]): (PolicyDocument | undefined)[] =>
    texts.flatMap((text) => (text ? [parseDocument(text)] : []));
  const all = [
    ...parseAll([data.source_json, ...(data.source_policy_documents ?? [])]),
    {
      Version: data.version ?? DEFAULT_VERSION,
      Id: data.policy_id ?? undefined,
      Statement: data.statement?.map(renderStatement),
    },
    ...parseAll([...(data.override_policy_documents ?? []), data.override_json]),
  ];
  if (!all.every((document) => document !== undefined)) return undefined;
  // An unknown `Sid` may override a statement of another document.
  const hasUnknownSid = all.some(({ Statement = [] }) => Statement.some(({ Sid = "" }) => isUnknown(Sid)));
  if (hasUnknownSid && all.length > 1) return undefined;
  const merged = mergeDocuments(all);
  return { json: JSON.stringify(merged, undefined, 2), minified_json: JSON.stringify(merged) };
};

/** By data source type. */
export const DOCUMENT_RENDERERS: ReadonlyMap<string, DocumentRenderer> = new Map([
  ["aws_iam_policy_document", renderIamPolicyDocument],
]);
