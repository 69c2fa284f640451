import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { Changes } from "../../src/roots/affected/changes.ts";
import { footprintsIn } from "../../src/roots/affected/index.ts";
import { ANY_TEXT, matcherOf } from "../../src/roots/affected/path-pattern.ts";
import { FolderLayout } from "../../src/roots/layout.ts";
import { callTo } from "../support/branch.ts";
import { memorySources } from "../support/memory.ts";

/** Whether a change to each path affects the root `app`. */
function affects(files: Record<string, string>, paths: string[]) {
  const sources = memorySources(files);
  const layout = FolderLayout.of(sources, Object.keys(files), new Map());
  const settings = { varFiles: [], variables: {}, backendConfig: [], env: {} };
  const target = { path: "app", tool: "terraform" as const, terragrunt: false, ...settings };
  const footprint = () => footprintsIn(layout, () => undefined)({ target, files: [], filesOfAll: [] });
  return paths.map((path) => footprint().isTouchedBy(new Changes([path], new Map())));
}

const value = (expression: string) => `resource "x" "y" {\n  value = ${expression}\n}\n`;

test.each([
  ["file", value('file("${path.module}/a.txt")'), "app/a.txt", "app/b.txt"],
  ["a bare name", value('file("a.txt")'), "app/a.txt", "a.txt"],
  ["templatefile", value('templatefile("${path.root}/../t/a.tpl", {})'), "t/a.tpl", "t/b.tpl"],
  ["a hash", value('filebase64sha256("${path.cwd}/f.zip")'), "app/f.zip", "app/README.md"],
  ["fileexists", value('fileexists("../flag")'), "flag", "app/flag"],
  ["fileset", value('fileset(path.module, "p/*.{yml,json}")'), "app/p/a.yml", "app/p/deep/a.yml"],
  ["fileset at any depth", value('fileset("../p", "**/*.json")'), "p/x/y/a.json", "p/a.md"],
  [
    "a loop over fileset",
    value('[for f in fileset(path.module, "*.sql") : file("${path.module}/${f}")]'),
    "app/a.sql",
    "app/README.md",
  ],
  ["format", value('file(format("%s/../%s.txt", path.module, "a"))'), "a.txt", "b.txt"],
  ["join", value('file(join("/", [path.module, "..", "a.txt"]))'), "a.txt", "b.txt"],
  ["dirname", value('file("${dirname(abspath(path.root))}/a.txt")'), "a.txt", "app/a.txt"],
  ["either side of a condition", value('file(var.on ? "a.txt" : "b.txt")'), "app/b.txt", "app/c.txt"],
  ["a local", 'locals {\n  dir = "${path.module}/../t"\n}\n' + value('file("${local.dir}/a")'), "t/a", "t/b"],
  ["a part that is unknown", value('file("../envs/${terraform.workspace}.json")'), "envs/qa.json", "envs/README.md"],
  ["a path that is all unknown", value("file(data.x.y.path)"), "app/any/thing", "other/thing"],
  [
    "a variable's default",
    'variable "key" {\n  default = "../keys/a.pub"\n}\n' + value("file(var.key)"),
    "keys/a.pub",
    "keys/b.pub",
  ],
  [
    "for_each",
    'resource "x" "y" {\n  for_each = toset(["a", "b"])\n  v = file("../${each.key}.txt")\n}',
    "b.txt",
    "c.txt",
  ],
  [
    "a dynamic block",
    'resource "x" "y" {\n dynamic "part" {\n for_each = ["a"]\n content {\n v = file("../${part.value}.txt")\n }\n }\n}',
    "a.txt",
    "b.txt",
  ],
  [
    "an archive's folder",
    'data "archive_file" "z" {\n  source_dir = "src"\n}',
    "app/src/lib/README.md",
    "app/src2/a.py",
  ],
  ["an archive of the module", 'data "archive_file" "z" {\n  source_dir = path.module\n}', "app/index.js", "index.js"],
  ["an archive's file", 'data "archive_file" "z" {\n  source_file = "index.js"\n}', "app/index.js", "app/b.js"],
  ["a program", 'data "external" "e" {\n  program = ["python3", "../bin/a.py"]\n}', "bin/a.py", "bin/b.py"],
  [
    "a command line",
    'data "external" "e" {\n  program = ["sh", "-c", "cat ${path.module}/a.json | jq ."]\n}',
    "app/a.json",
    "app/b.json",
  ],
  [
    "a program's own folder",
    'data "external" "e" {\n  working_dir = "../bin"\n  program = ["sh", "a.sh"]\n}',
    "bin/a.sh",
    "bin/README.md",
  ],
  ["a local file", 'data "local_file" "f" {\n  filename = "a b.txt"\n}', "app/a b.txt", "app/c.txt"],
  [
    "a downloaded module's argument",
    callTo("acme/lambda/aws", 'code = "${path.module}/../src"'),
    "src/a.py",
    "docs/a.md",
  ],
  ["a provider", 'provider "x" {\n  ca = file("../ca.pem")\n}', "ca.pem", "b.pem"],
])("follows %s", (_, source, named, other) => {
  expect(affects({ "app/main.tf": source }, [named, other])).toEqual([true, false]);
});

test.each([
  ["a comment", '# file("${path.module}/README.md")'],
  ["the module's own name", value("basename(abspath(path.module))")],
  ["the module's folder in a tag", value("{ Source = path.module }")],
  ["a path outside any checkout", value('[file("~/README.md"), file("/README.md")]')],
  ["locals that refer to each other", "locals {\n  a = local.b\n  b = local.a\n}\n" + value('file("x/${local.a}")')],
])("is not misled by %s", (_, source) => {
  expect(affects({ "app/main.tf": source }, ["app/README.md"])).toEqual([false]);
});

test.each([
  ["joins", (inner: string) => `join("", [${inner}])`],
  ["loops", (inner: string) => `{ for k, v in ${inner} : k => v }`],
])("forty nested %s are read once each", (_, wrap) => {
  const nested = Array.from({ length: 40 }).reduce<string>(wrap, '"../a"');
  expect(affects({ "app/main.tf": value(`file(${nested})`) }, ["a", "b"])).toEqual([true, false]);
});

test("in a module, path.module is its own folder and a bare path is the root's", () => {
  const files = { "app/main.tf": callTo("../m"), "m/main.tf": value('[file("${path.module}/a"), file("b")]') };
  expect(affects(files, ["m/a", "app/b", "app/a", "m/b"])).toEqual([true, true, false, false]);
});

test("a module names only the file that its caller picks", () => {
  const files = {
    "app/main.tf": callTo("../m", 'kind = "web"'),
    "m/main.tf": 'variable "kind" {\n  default = "db"\n}\n' + value('file("${path.module}/${var.kind}.tpl")'),
  };
  expect(affects(files, ["m/web.tpl", "m/db.tpl"])).toEqual([true, false]);
});

test("a var file can name a path", () => {
  const files = {
    "app/main.tf": 'variable "p" {}\n' + value("var.p"),
    "app/terraform.tfvars": '\uFEFFp = "../keys/a"\r\n',
  };
  expect(affects(files, ["keys/a", "keys/b"])).toEqual([true, false]);
});

test("JSON syntax names paths too", () => {
  const files = { "app/main.tf.json": JSON.stringify({ locals: { a: '${file("${path.module}/a")}' } }) };
  expect(affects(files, ["app/a", "app/b"])).toEqual([true, false]);
});

test("whatever stands for the unknown parts of a path, it matches", () => {
  const parts = fc.array(fc.tuple(fc.string(), fc.string()), { maxLength: 6 });
  fc.assert(
    fc.property(parts, (pairs) => {
      const matcher = matcherOf({ pattern: pairs.map(([known]) => known + ANY_TEXT).join(""), orFolder: false });
      return matcher.test(pairs.flat().join(""));
    }),
    { seed: 1 },
  );
});

test.each<[string, string, Record<string, string>]>([
  ["file", 'templatefile("a.tftpl", {})', { "app/a.tftpl": '${file("parts/init.sql")}' }],
  [
    "a template under path.module",
    'templatefile("${path.module}/a.tftpl", {})',
    { "app/a.tftpl": '${file("parts/init.sql")}' },
  ],
  [
    "a variable",
    'templatefile("a.tftpl", { dir = "${path.module}/parts" })',
    { "app/a.tftpl": '${file("${dir}/init.sql")}' },
  ],
  [
    "fileset",
    'templatefile("a.tftpl", {})',
    { "app/a.tftpl": '%{ for name in fileset("parts", "*.sql") }${file("parts/${name}")}%{ endfor }' },
  ],
  [
    "a second template",
    'templatefile("a.tftpl", { name = "init" })',
    { "app/a.tftpl": '${templatefile("b.tftpl", { base = name })}', "app/b.tftpl": '${filemd5("parts/${base}.sql")}' },
  ],
  [
    "a template with a computed name",
    'templatefile("t/${terraform.workspace}.tftpl", {})',
    { "app/t/qa.tftpl": '${file("parts/init.sql")}' },
  ],
  ["a template that is read with file", 'file("a.tftpl")', { "app/a.tftpl": '${file("parts/init.sql")}' }],
  [
    "a template that includes itself",
    'templatefile("a.tftpl", {})',
    { "app/a.tftpl": '${templatefile("a.tftpl", {})}${file("parts/init.sql")}' },
  ],
])("follows what a template reads through %s", (_, expression, templates) => {
  const files = { "app/main.tf": value(expression), ...templates };
  expect(affects(files, ["app/parts/init.sql", "app/parts/README.md"])).toEqual([true, false]);
});

test("any change affects a root module whose templates cannot be followed to the end", () => {
  const files = {
    "app/main.tf": value('templatefile("a.tftpl", { name = "a" })'),
    "app/a.tftpl": '${templatefile("a.tftpl", { name = "${name}a" })}',
  };
  expect(affects(files, ["docs/README.md"])).toEqual([true]);
});
