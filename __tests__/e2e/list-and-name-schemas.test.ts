// A misspelled type or attribute in the metadata matches nothing, so each one is checked against the real schemas.
import { join } from "node:path";
import { beforeAll, expect, test } from "@jest/globals";
import { findListOwner, LIST_OWNERS } from "../../src/providers/list-owners/index.ts";
import { matching } from "../../src/providers/type-patterns.ts";
import { findUniqueName, UNIQUE_NAMES } from "../../src/providers/unique-names/index.ts";
import { KUBERNETES_PATCH_TYPES } from "../../src/providers/unique-names/kubernetes.ts";
import { engineEnv, LAB, mustRun, temporaryFolder, writeFiles } from "../support/lab.ts";

const SCHEMA_TIMEOUT = 400_000;
const PROVIDER_NAMES = [
  "aws",
  "azuread",
  "azurerm",
  "github",
  "google",
  "helm",
  "kubernetes",
  "local",
  "template",
  "vault",
];

type ValueType = string | [string, ValueType | Record<string, ValueType>];

interface Block {
  readonly attributes?: Record<string, { readonly type?: ValueType; readonly nested_type?: Block }>;
  readonly block_types?: Record<string, { readonly block: Block }>;
}

let blocksByType: Map<string, Block>;

beforeAll(() => {
  const cwd = temporaryFolder();
  const providers = Object.fromEntries(PROVIDER_NAMES.map((name) => [name, { source: `hashicorp/${name}` }]));
  writeFiles(cwd, { "main.tf.json": JSON.stringify({ terraform: { required_providers: providers } }) });
  const env = { ...engineEnv(), TF_CLI_CONFIG_FILE: join(LAB, "cli.tfrc") };
  mustRun("terraform", ["init", "-input=false"], { cwd, env });
  const output: { provider_schemas: Record<string, { resource_schemas: Record<string, { block: Block }> }> } =
    JSON.parse(mustRun("terraform", ["providers", "schema", "-json"], { cwd, env }));
  const schemas = Object.values(output.provider_schemas).flatMap((provider) =>
    Object.entries(provider.resource_schemas),
  );
  blocksByType = new Map(schemas.map(([type, { block }]) => [type, block]));
}, SCHEMA_TIMEOUT);

/** The schema does not describe what is inside a map, a dynamic value or an encoded string, so any path is accepted there. */
function hasPathInType(type: ValueType | undefined, path: readonly string[]): boolean {
  const [name, ...rest] = path;
  if (type === undefined || name === undefined) return type !== undefined;
  if (typeof type === "string") return type === "dynamic" || type === "string";
  const [kind, inner] = type;
  if (typeof inner === "string" || Array.isArray(inner))
    return kind === "map" || (inner !== "string" && hasPathInType(inner, path));
  return hasPathInType(inner[name], rest);
}

function hasPath(block: Block | undefined, [name, ...rest]: readonly string[]): boolean {
  if (!block || name === undefined) return block !== undefined;
  const attribute = block.attributes?.[name];
  const nested = block.block_types?.[name]?.block ?? attribute?.nested_type;
  return nested ? hasPath(nested, rest) : hasPathInType(attribute?.type, rest);
}

/** Lists those of `paths`, each `type.attribute.field`, that the schemas do not have. */
const listMissingPaths = (paths: readonly string[]) =>
  paths.filter((path) => {
    const [type = "", ...names] = path.split(".");
    return !hasPath(blocksByType.get(type), names);
  });

test("detects a missing type, attribute or field", () => {
  const missing = ["aws_missing", "aws_route_table.missing", "aws_route_table.route.missing"];
  expect(listMissingPaths([...missing, "aws_route_table.route.cidr_block"])).toEqual(missing);
});

test("list owners name only existing types and attributes", () => {
  const types = [...new Set([...LIST_OWNERS.keys(), ...blocksByType.keys()])];
  const paths = types.flatMap((type) => {
    const { lists = [], entryTypes = [], target, exclusiveArgument } = findListOwner(type) ?? {};
    const listPaths = lists.flatMap(({ path, keyFields = [], memberFields = [] }) => [
      path.join("."),
      ...[...keyFields, ...memberFields].map((field) => [...path, field].join(".")),
    ]);
    // The Google IAM types share one target, of whose arguments each has only some.
    const targetArguments = LIST_OWNERS.has(type) ? Object.keys(target?.typesByArgument ?? {}) : [];
    const attributes = [...listPaths, ...targetArguments, ...(exclusiveArgument ? [exclusiveArgument] : [])];
    return [...entryTypes, ...attributes.map((attribute) => `${type}.${attribute}`)];
  });
  expect(listMissingPaths(paths)).toEqual([]);
});

test("the target types of list owners exist", () => {
  const types = [...blocksByType.keys()];
  const patterns = new Set(
    types.flatMap((type) => Object.values(findListOwner(type)?.target?.typesByArgument ?? {}).flat()),
  );
  const unmatched = [...patterns].filter((pattern) => !types.some((type) => matching([pattern]).test(type)));
  expect(unmatched).toEqual([]);
});

test("unique names name only existing types and attributes", () => {
  const paths = [...UNIQUE_NAMES].flatMap(([type, { name, scope }]) =>
    [name, ...scope].map((path) => `${type}.${path}`),
  );
  expect(listMissingPaths([...paths, ...KUBERNETES_PATCH_TYPES])).toEqual([]);
});

test("each Kubernetes type has the attribute that is taken for its name", () => {
  const paths = [...blocksByType.keys()]
    .filter((type) => type.startsWith("kubernetes_"))
    .map((type) => [type, findUniqueName(type, {})?.name ?? []].flat().join("."));
  expect(listMissingPaths(paths)).toEqual([]);
});
