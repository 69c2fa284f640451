import { describe, expect, test } from "@jest/globals";
import { SourceDigests } from "../../src/analysis/source-digests/index.ts";
import { parseAttributePath } from "../../src/analysis/source-digests/reported-values.ts";
import type { Json } from "../../src/eval/json.ts";
import { parseAddress } from "../../src/modules/address.ts";
import { ModuleLoader } from "../../src/modules/module.ts";
import type { DigestScope } from "../../src/report/report.ts";
import { loadRootSource } from "../../src/roots/root-source.ts";
import { memorySources } from "../support/memory.ts";

type Files = Record<string, string>;

interface LoadOptions {
  readonly variables?: Record<string, string>;
  readonly scope?: DigestScope;
  readonly backendConfig?: string[];
  /** If false, only `.tf` files count as tracked, as in a directory with no `.git`. */
  readonly isRepository?: boolean;
}

/** A file with "untracked" in its name is not tracked. `variables` are passed as `TF_VAR_` values. */
function loadDigests(
  files: Files,
  { variables = {}, scope, backendConfig = [], isRepository = true }: LoadOptions = {},
) {
  const isTracked = (path: string) => (isRepository ? !path.includes("untracked") : path.endsWith(".tf"));
  const supplied = {
    environment: new Map(Object.entries(variables)),
    options: [],
    isPrivate: (path: string) => !isTracked(path),
  };
  const loader = new ModuleLoader(memorySources(files), "terraform");
  const installed = { folders: new Map([["app", ".terraform/modules/app"]]), loader };
  const head = loadRootSource(loader, ".", supplied, installed);
  const repository = { isTracked, changed: [], changesSettings: false };
  const stateSettings = { head: { backendConfig }, base: { backendConfig } };
  return new SourceDigests(
    { head, base: undefined, workspace: "default", shortCircuits: true, repository, stateSettings },
    scope,
  );
}

function computeDigest(digests: SourceDigests, address = "x.a", path = "input", planned: Json = null) {
  return digests.computeAttributeDigest(parseAddress(address), parseAttributePath(path), planned).digest;
}

/** Replaces every occurrence of `from` in each file. */
function editFiles(files: Files, from: string, to: string): Files {
  expect(Object.values(files).join()).toContain(from);
  return Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replaceAll(from, to)]));
}

const buildResource = (input: string, rest = "") =>
  `variable "external" {}\nresource "x" "a" {\n  input = ${input}\n}\n${rest}`;

const MODULE = `variable "one" {}\nvariable "two" {}\nresource "x" "a" {\n  input = var.one\n}
output "one" { value = var.one }\noutput "two" { value = var.two }`;
const buildCall = (meta = "") => `module "m" {\n  source = "./m"\n  one = "USED"\n  two = "OTHER"\n  ${meta}\n}`;
const CONFIG = `locals {\n  config = { a = "USED", b = "OTHER" }\n}`;
const buildPolicy = (meta = "") =>
  `data "policy" "p" {\n  ${meta}\n  statement {\n    actions = [local.config.a]\n  }\n}\n${CONFIG}`;

describe("the digest of an attribute", () => {
  // In each case the attribute depends on USED and not on OTHER.
  test.each<[string, string | Files, string?, string?]>([
    ["a key of a local map", buildResource("local.config.a", CONFIG)],
    ["a key of the attribute itself", buildResource("local.config", CONFIG), "x.a", "input.a"],
    ["lookup()", buildResource('lookup({ a = x.b.id, b = "OTHER" }, "c", "USED${x.b.id}")')],
    ["try()", buildResource('try(local.config.c, "${local.config.a}${x.b.id}")', CONFIG)],
    ["the fallback of try()", buildResource("try(var.external.name, local.config.a)", CONFIG)],
    ["merge() with an outside map", buildResource("merge(local.config, var.external)", CONFIG), "x.a", "input.a"],
    ["the selected branch", buildResource('true ? "USED${x.b.id}" : "OTHER"')],
    ["a branch of an unknown condition", buildResource("(var.external ? local.config : {}).a", CONFIG)],
    ["an unknown index", buildResource("{ prod = local.config }[var.external].a", CONFIG)],
    ["the body of a loop", buildResource('[for item in var.external : "${item}${local.config.a}"]', CONFIG)],
    ["a template loop", buildResource('"%{ for item in var.external }${local.config.a}%{ endfor }"', CONFIG)],
    ["a splat's steps", buildResource("var.external[*].USED", CONFIG)],
    ["a set with an unknown element", buildResource("tolist(toset([x.b.id, local.config.a]))", CONFIG)],
    ["a partly unknown policy", buildResource("jsonencode({ Action = local.config.a, Resource = x.b.id })", CONFIG)],
    ["a volatile function", buildResource('"${plantimestamp()}${path.cwd}${local.config.a}"', CONFIG)],
    ["a data source", buildResource("data.policy.p.json", buildPolicy())],
    ["a conditional data source", buildResource("data.policy.p[0].json", buildPolicy("count = var.external"))],
    [
      "another resource's argument",
      buildResource("x.b.name", 'resource "x" "b" {\n name = "USED"\n tags = "OTHER"\n}'),
    ],
    ["a variable's default", buildResource("var.v", 'variable "v" {\n  default = "USED"\n  description = "OTHER"\n}')],
    [
      "the optional default of an outside variable",
      buildResource("var.v.a", 'variable "v" {\n type = object({ a = optional(string, "USED"), OTHER = string })\n}'),
    ],
    [
      "an item of for_each",
      `resource "x" "a" {\n  for_each = local.config\n  input = "\${each.value}\${x.b.id}"\n}\n${CONFIG}`,
      'x.a["a"]',
    ],
    [
      "an instance with an outside key",
      `variable "external" {}\nresource "x" "a" {\n  for_each = var.external
        input = each.key == "k" ? local.config.a : ""\n}\n${CONFIG}`,
      'x.a["k"]',
    ],
    [
      "a dynamic block over an outside list",
      `variable "external" {}\nresource "x" "a" {\n dynamic "rule" {\n for_each = var.external
        content {\n port = "USED"\n name = "OTHER"\n }\n }\n}`,
      "x.a",
      "rule[3].port",
    ],
    [
      "a provider's default tag",
      'provider "x" {\n default_tags {\n tags = { a = "USED", b = "OTHER" }\n }\n}\nresource "x" "a" {}',
      "x.a",
      "tags_all.a",
    ],
    [
      "a key of a tfvars map",
      { "main.tf": buildResource("var.external.a"), "terraform.tfvars": 'external = { a = "USED", b = "OTHER" }' },
    ],
    ["a key of a YAML file", { "main.tf": buildResource('yamldecode(file("c.yml")).a'), "c.yml": "a: USED\nb: OTHER" }],
    [
      "a template file",
      { "main.tf": buildResource('templatefile("t", { id = x.b.id, unused = "OTHER" })'), t: "USED ${id}" },
    ],
    [
      "an archived directory",
      {
        "main.tf": buildResource("data.archive_file.z.output_md5", 'data "archive_file" "z" { source_dir = "src" }'),
        "src/lib/index.js": "USED",
        "README.md": "OTHER",
      },
    ],
    ...[
      'file(abspath("${path.module}/a.txt"))',
      'file("${path.cwd}/a.txt")',
      'filemd5(format("%s/a.txt", abspath(path.root)))',
      'templatefile(join("/", [path.cwd, "a.txt"]), { id = x.b.id })',
    ].map((call): [string, Files] => [
      call,
      { "main.tf": buildResource(`"\${var.external}\${${call}}"`), "a.txt": "USED", "b.txt": "OTHER" },
    ]),
    [
      "an archived directory under path.cwd",
      {
        "main.tf": buildResource(
          "data.archive_file.z.id",
          'data "archive_file" "z" { source_dir = "${path.cwd}/src" }',
        ),
        "src/index.js": "USED",
        "README.md": "OTHER",
      },
    ],
    [
      "a nested optional default of a partly outside value",
      {
        "main.tf": 'variable "external" {}\nmodule "m" {\n source = "./m"\n v = { a = var.external, b = "OTHER" }\n}',
        "m/main.tf": `variable "v" {\n type = object({ a = object({ c = optional(string, "USED") }), b = string })\n}
          resource "x" "a" { input = var.v.a.c }`,
      },
      "module.m.x.a",
    ],
    [
      "a file of a downloaded module",
      {
        "main.tf": 'module "app" {\n source = "a/b/c"\n version = "USED"\n}',
        ".terraform/modules/app/main.tf": 'resource "x" "a" { input = file("${path.module}/pin.txt") }',
        ".terraform/modules/app/pin.txt": "OTHER",
      },
      "module.app.x.a",
    ],
    ["an argument of a module call", { "main.tf": buildCall(), "m/main.tf": MODULE }, "module.m.x.a"],
    ["a module's output", { "main.tf": buildResource("module.m.one", buildCall()), "m/main.tf": MODULE }],
    [
      "a conditional module's output",
      { "main.tf": buildResource("module.m[0].one", buildCall("count = var.external")), "m/main.tf": MODULE },
    ],
    [
      "a tracked input of an untracked file",
      { "main.tf": 'locals { a = "USED" }', "untracked.tf": buildResource('"${local.a}OTHER"') },
    ],
  ])("depends only on the related source for %s", (...[, source, address, path]) => {
    const files = typeof source === "string" ? { "main.tf": source } : source;
    const original = computeDigest(loadDigests(files), address, path);
    expect(original).toBeDefined();
    expect(computeDigest(loadDigests(editFiles(files, "USED", "EDITED")), address, path)).not.toBe(original);
    expect(computeDigest(loadDigests(editFiles(files, "OTHER", "EDITED")), address, path)).toBe(original);
  });

  test("depends only on the block that the plan has at that index", () => {
    const files = {
      "main.tf":
        'resource "x" "a" {\n env {\n name = "b"\n value = "OTHER"\n }\n env {\n name = "a"\n value = "USED"\n }\n}',
    };
    const computeFirstValue = (from: string, to: string) =>
      computeDigest(loadDigests(editFiles(files, from, to)), "x.a", "env[0].value", {
        env: [{ name: "a", value: from === "USED" ? to : "USED" }],
      });
    expect(computeFirstValue("OTHER", "EDITED")).toBe(computeFirstValue("USED", "USED"));
    expect(computeFirstValue("USED", "EDITED")).not.toBe(computeFirstValue("USED", "USED"));
  });

  test("is independent of comments, layout, key order and file names", () => {
    const original = { "main.tf": buildResource('jsonencode({ a = "1", b = x.b.id })') };
    const reformatted = { "other.tf": buildResource('jsonencode({\n# comment\n"b" : (x.b["id"])\na = "1"\n})') };
    expect(computeDigest(loadDigests(reformatted))).toBe(computeDigest(loadDigests(original)));
  });

  test("is stable, unless DIGEST_VERSION is increased", () => {
    const digests = loadDigests({
      "main.tf": buildResource('jsonencode({ a = upper("a"), b = [x.b.id, var.external] })'),
    });
    expect([digests.getScope().version, computeDigest(digests)]).toEqual([1, "9e9e0cba1076fe0e8d85e4952435e3b3"]);
  });
});

describe("nothing from outside the repository contributes to a digest or its scope", () => {
  test.each<[string, (secret: string) => [Files, LoadOptions?, string?, string?]]>([
    ["a variable", (secret) => [{ "main.tf": buildResource("var.external") }, { variables: { external: secret } }]],
    [
      "an untracked var file",
      (secret) => [{ "main.tf": buildResource("var.external"), "untracked.auto.tfvars": `external = "${secret}"` }],
    ],
    ["an untracked file", (secret) => [{ "main.tf": buildResource('filesha256("untracked")'), untracked: secret }]],
    [
      "a file under .terraform/modules",
      (secret) => [
        {
          "main.tf": buildResource('sensitive(file(".terraform/modules/app/pin.txt"))'),
          ".terraform/modules/app/pin.txt": secret,
        },
      ],
    ],
    [
      "an untracked file's name",
      (secret) => [{ "main.tf": buildResource('fileset("d", "*")'), [`d/untracked-${secret}`]: "" }],
    ],
    [
      "an untracked local",
      (secret) => [{ "main.tf": buildResource("local.a"), "untracked.tf": `locals { a = "${secret}" }` }],
    ],
    [
      "an untracked override",
      (secret) => [
        { "main.tf": buildResource("1"), "untracked_override.tf": `resource "x" "a" { input = "${secret}" }` },
      ],
    ],
    [
      "an instance key",
      (secret) => [
        { "main.tf": 'variable "external" {}\nresource "x" "a" {\n for_each = var.external\n input = each.key\n}' },
        {},
        `x.a["${secret}"]`,
      ],
    ],
    [
      "a module's instance key",
      (secret) => [
        {
          "main.tf": `variable "external" {}\n${buildCall("for_each = var.external")}`,
          "m/main.tf": 'resource "x" "b" {}\nresource "x" "a" { input = x.b.id }',
        },
        {},
        `module.m["${secret}"].x.a`,
      ],
    ],
    ["a map key", (secret) => [{ "main.tf": buildResource("merge(var.external, {})") }, {}, "x.a", `input.${secret}`]],
    [
      "a backend setting",
      (secret) => [
        { "main.tf": buildResource("1", 'terraform {\n backend "pg" {}\n}') },
        { backendConfig: [`conn_str=${secret}`] },
      ],
    ],
  ])("%s", (_, buildCase) => {
    const computeStoredFields = (secret: string) => {
      const [files, options, address, path] = buildCase(secret);
      const digests = loadDigests(files, options);
      return [computeDigest(digests, address, path), digests.computeStateLocationDigest(), digests.getScope()];
    };
    expect(computeStoredFields("first")[0]).toBeDefined();
    expect(computeStoredFields("first")).toEqual(computeStoredFields("second"));
  });
});

describe("a variable that comes by another route in the apply job", () => {
  const files = { "main.tf": buildResource('"${var.external}${x.b.id}"') };
  const filesWithValue = { ...files, "terraform.tfvars": "external = 3" };

  test("is compared with the tracked value of the review", () => {
    const reviewed = loadDigests(filesWithValue);
    const computeCurrent = (external: string) =>
      computeDigest(loadDigests(files, { variables: { external }, scope: reviewed.getScope() }));
    expect(computeCurrent("3")).toBe(computeDigest(reviewed));
    expect(computeCurrent("4")).not.toBe(computeDigest(reviewed));
  });

  test("is not compared if it came from outside at the review, unless tracked source now sets it", () => {
    const reviewed = loadDigests(files, { variables: { external: "4" } });
    const computeCurrent = (source: Files, variables = {}) =>
      computeDigest(loadDigests(source, { variables, scope: reviewed.getScope() }));
    expect(computeCurrent(files)).toBe(computeDigest(reviewed));
    expect(computeCurrent(files, { external: "5" })).toBe(computeDigest(reviewed));
    expect(computeCurrent({ ...files, "untracked.auto.tfvars": "external = 5" })).toBe(computeDigest(reviewed));
    expect(computeCurrent(filesWithValue, { external: "4" })).not.toBe(computeDigest(reviewed));
  });

  test("is not compared if the review had its var file outside a repository", () => {
    const reviewed = loadDigests(filesWithValue, { isRepository: false });
    expect(computeDigest(loadDigests(filesWithValue, { scope: reviewed.getScope() }))).toBe(computeDigest(reviewed));
  });
});

test.each([
  ['templatefile("d/a", { id = x.b.id })', {}],
  ['[for name in fileset("d", "*") : file("d/${name}")]', {}],
  ['[for name in fileset("d", "*") : file("d/${name}")]', { "d/untracked": "" }],
])("%s with the extra files %j is compared in a copy with no .git", (input, extraFiles) => {
  const files = { "main.tf": buildResource(input), "d/a": "USED", ...extraFiles };
  const reviewed = loadDigests(files);
  const reviewedDigest = computeDigest(reviewed);
  const computeCurrent = (source: Files) =>
    computeDigest(loadDigests(source, { scope: reviewed.getScope(), isRepository: false }));
  expect(computeCurrent(files)).toBe(reviewedDigest);
  expect(computeCurrent(editFiles(files, "USED", "EDITED"))).not.toBe(reviewedDigest);
});

test.each([
  ['formatdate("YYYY", plantimestamp())', true],
  ['"${path.cwd}/a"', true],
  ['abspath("a")', true],
  ["terraform_data.b.output", true],
  ['plantimestamp() == "" ? 1 : 2', true],
  ["data.archive_file.z.source_dir", true],
  ["data.archive_file.z.output_md5", false],
  ["terraform_data.b.id", false],
  ["merge(var.external, { time = plantimestamp() }).name", false],
  ['file("${path.cwd}/${var.external}")', false],
])("the volatility of %s is %s", (input, expected) => {
  const blocks = `resource "terraform_data" "b" { input = plantimestamp() }
    data "archive_file" "z" { source_dir = abspath("src") }`;
  const digests = loadDigests({ "main.tf": buildResource(input, blocks) });
  const { volatile = false } = digests.computeAttributeDigest(parseAddress("x.a"), ["input"], null);
  expect(volatile).toBe(expected);
});

test("the digest of an import depends only on its own id or identity", () => {
  const files = {
    "main.tf": `${CONFIG}\nimport {\n for_each = local.config\n to = x.a[each.key]\n identity = { name = each.value }\n}`,
  };
  const computeImport = (source: Files) => loadDigests(source).computeImportDigest(parseAddress('x.a["a"]'));
  expect(computeImport(editFiles(files, "USED", "EDITED"))).not.toBe(computeImport(files));
  expect(computeImport(editFiles(files, "OTHER", "EDITED"))).toBe(computeImport(files));
});

test("the digest of the state location covers a tracked backend file, however the apply job passes it", () => {
  const files = {
    "main.tf": 'terraform {\n backend "s3" {\n bucket = "BUCKET"\n profile = "OTHER"\n }\n}',
    "prod.tfbackend": 'key = "KEY"',
  };
  const reviewed = loadDigests(files, { backendConfig: ["prod.tfbackend"] });
  const isEdited = (from: string) =>
    loadDigests(editFiles(files, from, "EDITED"), { scope: reviewed.getScope() }).computeStateLocationDigest() !==
    reviewed.computeStateLocationDigest();
  expect(["BUCKET", "KEY", "OTHER"].map(isEdited)).toEqual([true, true, false]);
});
