// A misspelt type or path matches nothing, so each one in `providers/retention` is checked against the real schemas.
import { join } from "node:path";
import { beforeAll, expect, test } from "@jest/globals";
import { listPolicyPaths } from "../../src/analysis/changes/retention/index.ts";
import { parsePathPattern } from "../../src/analysis/changes/retention/paths.ts";
import { DELETIONS } from "../../src/providers/retention/index.ts";
import type { ResourcePolicies } from "../../src/providers/retention/policy.ts";
import { SAFEGUARD_CONVENTIONS, SAFEGUARDS } from "../../src/providers/retention/safeguards.ts";
import { engineEnv, LAB, mustRun, temporaryFolder, writeFiles } from "../support/lab.ts";

const SCHEMA_TIMEOUT = 400_000;
const PROVIDER_NAMES = ["aws", "azurerm", "google", "vault"];
const TYPES_NOT_IN_LAB = ["confluent_kafka_topic", "kafka_topic"];

/** The attributes that contain JSON or a free-form map, about whose keys a schema says nothing. */
const OPAQUE_ATTRIBUTES = [
  "aws_ecr_lifecycle_policy.policy",
  "aws_msk_topic.configs",
  "google_bigquery_table.schema",
  "google_bigtable_gc_policy.gc_rules",
  "google_managed_kafka_topic.configs",
];

interface Block {
  readonly attributes?: Record<string, { readonly nested_type?: Block }>;
  readonly block_types?: Record<string, { readonly block: Block }>;
}

const listPaths = ({ attributes = {}, block_types: blockTypes = {} }: Block): string[] =>
  [
    ...Object.entries(attributes).map(([name, { nested_type: block = {} }]) => ({ name, block })),
    ...Object.entries(blockTypes).map(([name, { block }]) => ({ name, block })),
  ].flatMap(({ name, block }) => [name, ...listPaths(block).map((path) => `${name}.${path}`)]);

const blocksByType = new Map<string, Block>();

beforeAll(() => {
  const cwd = temporaryFolder();
  const required = Object.fromEntries(PROVIDER_NAMES.map((name) => [name, { source: `hashicorp/${name}` }]));
  writeFiles(cwd, { "main.tf.json": JSON.stringify({ terraform: { required_providers: required } }) });
  const env = { ...engineEnv(), TF_CLI_CONFIG_FILE: join(LAB, "cli.tfrc") };
  mustRun("terraform", ["init", "-input=false"], { cwd, env });
  const printed: { provider_schemas: Record<string, { resource_schemas: Record<string, { block: Block }> }> } =
    JSON.parse(mustRun("terraform", ["providers", "schema", "-json"], { cwd, env }));
  for (const { resource_schemas: schemas } of Object.values(printed.provider_schemas))
    for (const [type, { block }] of Object.entries(schemas)) blocksByType.set(type, block);
}, SCHEMA_TIMEOUT);

/** Lists each path that the metadata of `type` names, with the type that must have it. */
function listMentionedPaths(type: string, { policies, target }: ResourcePolicies): [type: string, names: string[]][] {
  const targetArguments = Object.keys({ ...target?.keys, ...target?.appliesIf }).map(parsePathPattern);
  const objectPaths = Object.values(target?.keys ?? {}).map(parsePathPattern);
  return [
    ...[...policies.flatMap(listPolicyPaths), ...targetArguments].map((names): [string, string[]] => [type, names]),
    ...(target?.types ?? []).flatMap((objectType) =>
      objectPaths.map((names): [string, string[]] => [objectType, names]),
    ),
  ];
}

function hasPath(type: string, names: readonly string[]): boolean {
  const checkedNames = OPAQUE_ATTRIBUTES.includes(`${type}.${names[0]}`) ? names.slice(0, 1) : names;
  return listPaths(blocksByType.get(type) ?? {}).includes(checkedNames.join("."));
}

test.each([
  ["deletions", DELETIONS],
  ["safeguards", SAFEGUARDS],
])("the metadata on %s names only types and paths that exist", (_, table) => {
  const entries = Object.entries<ResourcePolicies>(table).filter(([type]) => !TYPES_NOT_IN_LAB.includes(type));
  const mentions = entries.flatMap(([type, metadata]) => listMentionedPaths(type, metadata));
  expect(mentions.length).toBeGreaterThan(entries.length);
  expect(mentions.filter(([type, names]) => !hasPath(type, names))).toEqual([]);
});

test("each naming convention matches a real attribute", () => {
  const blocks = [...blocksByType.values()];
  const names = [...new Set(blocks.flatMap(listPaths).map((path) => path.split(".").at(-1) ?? ""))];
  expect(SAFEGUARD_CONVENTIONS.filter(({ pattern }) => !names.some((name) => pattern.test(name)))).toEqual([]);
});
