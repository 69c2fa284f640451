// A misspelt fact matches nothing, and no other test would notice. So every name is held against the real schemas.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "@jest/globals";
import { DATA_HOLDERS_BY_PROVIDER } from "../../src/providers/data-holders/index.ts";
import type { DataHolders } from "../../src/providers/data-holders/metadata.ts";
import { PROVIDERS } from "../../src/providers/index.ts";
import type { Provider, SecretGenerator } from "../../src/providers/provider.ts";
import { engineEnv, LAB, mustRun, temporaryFolder, writeFiles } from "../support/lab.ts";

const MIRROR = join(LAB, "mirror/registry.terraform.io/hashicorp");
const SLOW = 400_000;

const NOT_IN_LAB = ["azapi", "ct", "dns", "http", "kubectl", "shell", "tfe"];

/** Types that are in use, but that no version in the lab has. */
const OF_OTHER_VERSIONS: readonly string[] = [
  // Removed in azurerm 3
  "azurerm_data_lake_store",
  // Removed in azurerm 4
  "azurerm_iot_time_series_insights_standard_environment",
  "azurerm_mariadb_database",
  "azurerm_mariadb_server",
  "azurerm_mysql_database",
  "azurerm_mysql_server",
  "azurerm_sql_database",
  "azurerm_sql_managed_database",
  "azurerm_sql_managed_instance",
  "azurerm_sql_server",
  // Only in google-beta
  "google_compute_machine_image",
  "google_dataform_repository",
  "google_firebase_database_instance",
  "google_vertex_ai_metadata_store",
  // Added after google 7.33
  "google_bigtable_backup",
  "google_vertex_ai_rag_corpus",
];

type Mode = "data" | "resource" | "either";

/** A type or a pattern that a fact names, perhaps with one of its attributes. */
interface Mention {
  readonly mode: Mode;
  readonly type: string;
  readonly attribute?: string;
}

const types = (mode: Mode) => (list: readonly string[]) => list.map((type): Mention => ({ mode, type }));

/** For a table by type, whose entries name attributes of that type. */
const attributes =
  <Entry>(mode: Mode, namesIn: (entry: Entry) => readonly string[]) =>
  (table: Readonly<Record<string, Entry>>): Mention[] =>
    Object.entries(table).flatMap(([type, entry]) => namesIn(entry).map((attribute) => ({ mode, type, attribute })));

const attributeLists = attributes("data", (names: readonly string[]) => names);
const argumentTests = attributes("data", (tests: object) => Object.keys(tests));
const oneAttribute = (mode: Mode) => attributes(mode, (name: string) => [name]);

const resourcesByRead = (table: Readonly<Record<string, readonly string[]>>): Mention[] => [
  ...types("data")(Object.keys(table)),
  ...types("resource")(Object.values(table).flat()),
];

const dottedAttributes = (list: readonly string[]): Mention[] =>
  list.map((entry) => {
    const [type = "", ...path] = entry.split(".");
    return { mode: "resource", type, attribute: path.join(".") };
  });

const withoutPlural = (type: string) => type.replace(/(?<!s)s$/, "");

type Facts = Required<Provider>;

/** The type checker asks for a line here when `Provider` gains a field. */
const MENTIONS: { readonly [Field in keyof Facts]: (fact: Facts[Field]) => Mention[] } = {
  name: () => [],
  hasSeparateServices: () => [],
  computingReads: types("data"),
  credentialReads: types("data"),
  accountReads: types("data"),
  programReads: types("data"),
  constantWith: argumentTests,
  // A kind may be the plural of a resource type, which a listing finds.
  sameKind: (table) => types("either")([...Object.keys(table), ...Object.values(table).map(withoutPlural)]),
  identities: attributeLists,
  aliases: argumentTests,
  defaultScopeReads: types("data"),
  fixedAttributes: attributeLists,
  versionedAttributes: attributeLists,
  alteredBy: resourcesByRead,
  madeBy: resourcesByRead,
  enabledBy: resourcesByRead,
  orchestrators: types("resource"),
  stateOnlyResources: types("resource"),
  fileReads: attributeLists,
  readsOfManyFiles: types("data"),
  fileWritingReads: oneAttribute("data"),
  foreignReads: types("data"),
  readsWithHashedId: types("data"),
  listings: attributeLists,
  neverEmptyListings: types("data"),
  programResults: oneAttribute("data"),
  secretGenerators: (table) => [
    ...types("resource")(Object.keys(table)),
    ...attributes("resource", ({ rotationArguments }: SecretGenerator) => rotationArguments)(table),
  ],
  fileWriters: oneAttribute("resource"),
  replacingArguments: dottedAttributes,
  derivedAttributes: attributes("resource", ({ attribute, argument }) => [attribute, argument]),
  secretTypes: types("either"),
  generatedSecrets: dottedAttributes,
};

function mentionsIn<Field extends keyof Facts>(provider: Partial<Facts>, field: Field): Mention[] {
  const fact = provider[field];
  return fact === undefined ? [] : MENTIONS[field](fact);
}

/** Removes the part of `path` that is inside a JSON string or a dynamic value, which has no schema. */
const removeUntypedSuffix = (path: string) => path.replace(/^(manifest|object|metadata\.values)\..*/, "$1");

function listDataHolderMentions({ types: listedTypes, typesWhen, emptyWhen, retainedWhen }: DataHolders): Mention[] {
  const listConditionMentions = attributes("resource", (conditions: readonly object[]) =>
    conditions.flatMap((condition) => Object.keys(condition)).map(removeUntypedSuffix),
  );
  const conditionTables = [typesWhen, emptyWhen, retainedWhen];
  return [...types("resource")(listedTypes), ...conditionTables.flatMap((table) => listConditionMentions(table ?? {}))];
}

/** As `terraform providers schema -json` prints it: `"string"`, `["list", "string"]` or `["object", { name: … }]`. */
type ValueType = string | [string, ValueType | Record<string, ValueType>];

interface Block {
  readonly attributes?: Record<string, { readonly type?: ValueType; readonly nested_type?: Block }>;
  readonly block_types?: Record<string, { readonly block: Block }>;
}

type Schemas = Record<string, { readonly block: Block }>;

interface ProviderSchema {
  readonly data_source_schemas?: Schemas;
  readonly resource_schemas?: Schemas;
}

const withChildren = (name: string, children: string[]) => [name, ...children.map((child) => `${name}.${child}`)];

function pathsInType(type: ValueType | undefined): string[] {
  if (!Array.isArray(type)) return [];
  const [, inner] = type;
  if (typeof inner === "string" || Array.isArray(inner)) return pathsInType(inner);
  return Object.entries(inner).flatMap(([name, member]) => withChildren(name, pathsInType(member)));
}

/** Every attribute and nested block, with dots and without indexes. */
const pathsIn = (block: Block): string[] => [
  ...Object.entries(block.attributes ?? {}).flatMap(([name, { type, nested_type: nested }]) =>
    withChildren(name, nested ? pathsIn(nested) : pathsInType(type)),
  ),
  ...Object.entries(block.block_types ?? {}).flatMap(([name, nested]) => withChildren(name, pathsIn(nested.block))),
];

function readSchemas(versions: Record<string, string>): ProviderSchema[] {
  const required = Object.entries(versions).map(([name, version]) => [name, { source: `hashicorp/${name}`, version }]);
  const cwd = temporaryFolder();
  writeFiles(cwd, {
    "main.tf.json": JSON.stringify({ terraform: { required_providers: Object.fromEntries(required) } }),
    // The built-in provider is listed only if something uses it.
    "built-in.tf": `resource "terraform_data" "this" {}`,
  });
  // From the unpacked mirror the providers are linked. Unpacking them would write gigabytes.
  const env = { ...engineEnv(), TF_CLI_CONFIG_FILE: join(LAB, "cli.tfrc") };
  mustRun("terraform", ["init", "-input=false"], { cwd, env });
  const printed: { provider_schemas: Record<string, ProviderSchema> } = JSON.parse(
    mustRun("terraform", ["providers", "schema", "-json"], { cwd, env }),
  );
  return Object.values(printed.provider_schemas);
}

const matcherOf = (pattern: string) => new RegExp(`^${pattern.replaceAll(".", "\\.").replaceAll("*", "[^.]*")}$`);

let schemas: ProviderSchema[];

/** Whether some type that matches exists, and has the attribute. */
function exists({ mode, type, attribute }: Mention): boolean {
  const tables = schemas.flatMap((schema) => [
    mode === "resource" ? {} : (schema.data_source_schemas ?? {}),
    mode === "data" ? {} : (schema.resource_schemas ?? {}),
  ]);
  const typeMatcher = matcherOf(type);
  const found = tables.flatMap((table) => Object.entries(table).filter(([name]) => typeMatcher.test(name)));
  if (attribute === undefined) return found.length > 0;
  const attributeMatcher = matcherOf(attribute);
  return found.some(([, { block }]) => pathsIn(block).some((path) => attributeMatcher.test(path)));
}

const isExcused = ({ type }: Mention) =>
  OF_OTHER_VERSIONS.includes(type) || NOT_IN_LAB.some((name) => type === name || type.startsWith(`${name}_`));

const installed = readdirSync(MIRROR);

beforeAll(() => {
  const newest = Object.fromEntries(installed.map((name) => [name, ">= 0"]));
  // The older AWS provider has types that are still in use, such as `aws_subnet_ids`.
  schemas = [...readSchemas(newest), ...readSchemas({ aws: "3.6.0" })];
}, SLOW);

test("the lab has every provider but those that are named here", () => {
  const lacking = PROVIDERS.map(({ name }) => name).filter((name) => name !== "terraform" && !installed.includes(name));
  expect(lacking).toEqual(NOT_IN_LAB);
});

test.each(PROVIDERS)("the facts of $name name only types and attributes that exist", (provider) => {
  const fields = Object.keys(MENTIONS) as (keyof Facts)[];
  const wrong = fields.flatMap((field) =>
    mentionsIn(provider, field)
      .filter((mention) => !isExcused(mention) && !exists(mention))
      .map(({ type, attribute }) => `${field}: ${type}${attribute === undefined ? "" : `.${attribute}`}`),
  );
  expect(wrong).toEqual([]);
});

test.each([...DATA_HOLDERS_BY_PROVIDER].filter(([name]) => installed.includes(name)))(
  "the data holders of %s name only types and attributes that exist",
  (_, holders) => {
    expect(listDataHolderMentions(holders).filter((mention) => !isExcused(mention) && !exists(mention))).toEqual([]);
  },
);

test("no type is excused that the lab has", () => {
  expect(OF_OTHER_VERSIONS.filter((type) => exists({ mode: "either", type }))).toEqual([]);
});

test.each<[Mention, boolean]>([
  [{ mode: "data", type: "aws_eks_cluster", attribute: "identity.oidc.issuer" }, true],
  [{ mode: "data", type: "aws_eks_cluster", attribute: "identity.issuer" }, false],
  [{ mode: "data", type: "aws_caller_*" }, true],
  [{ mode: "resource", type: "aws_caller_*" }, false],
])("%j exists: %s", (mention, expected) => {
  expect(exists(mention)).toBe(expected);
});
