import { describe, expect, test } from "@jest/globals";
import { countingEngine } from "../support/counting-engine.ts";
import { stage, TERRAFORM, TOFU, writeFiles } from "../support/lab.ts";
import { changing } from "../support/recorded.ts";

const held = (
  release: string,
  read = `template   = "echo ready"`,
  type = "template_file",
  used = "rendered",
) => `resource "terraform_data" "release" {
  input = "${release}"
}

data "${type}" "script" {
  ${read}
  depends_on = [terraform_data.release]
}

resource "terraform_data" "server" {
  triggers_replace = data.${type}.script.${used}
}
`;

const store = `variable "names" {
  type = list(string)
}

resource "terraform_data" "volume" {
  count            = length(var.names)
  triggers_replace = var.names[count.index]
}

output "ids" {
  value = terraform_data.volume[*].id
}
`;
const caller = (names: string) => `module "store" {\n  source = "../../modules/store"\n  names  = [${names}]\n}\n`;

describe.each([TERRAFORM, TOFU])("plangate fix on %s", (engine) => {
  test("writes a confirmed fix, after which nothing is replaced, and a second run changes nothing", () => {
    const repository = stage(changing(held("«v1|v2»"), { engine }));
    const fix = (...more: string[]) =>
      repository.plangate("fix", ".", "--base", "main", "--tool", repository.tool, ...more);
    expect(fix("--dry-run").stdout).toContain("-  depends_on = [terraform_data.release]");
    expect(repository.git("status", "--porcelain")).toBe("");

    expect(fix().status).toBe(0);
    const fixed = repository.read("main.tf");
    expect(fix().stdout).toContain("No file was changed");
    expect(repository.read("main.tf")).toBe(fixed);
    expect(repository.engine("fmt", "-check").status).toBe(0);
    repository.engine("init");
    expect(repository.engine("apply", "-auto-approve", "-no-color").stdout).toContain(
      "0 added, 1 changed, 0 destroyed",
    );
  });
});

test("plangate fix prints the findings that are left, without the plan from before its edits", () => {
  const rename = `resource "terraform_data" "«old|new»" {\n  input = "orders"\n}\n`;
  const risk = `«|variable "zones" {\n  default = ["a"]\n}\n\nvariable "on" {\n  default = true\n}\n\noutput "zone" {\n  value = upper((var.on ? var.zones : [])[0])\n}\n»`;
  const { stdout } = stage(changing(rename + risk)).plangate("fix", "--base", "main");
  expect(stdout).toMatch(/^Fixed .*missing-move[^]*\[index-risk\]/);
  expect(stdout).not.toMatch(/destroyed|to destroy/);
});

test("a fix in a module with two callers moves the instances of both, though only one is affected", () => {
  const roots = ["envs/a", "envs/b"];
  const files = {
    "modules/store/main.tf": store,
    "envs/a/main.tf": caller(`«"x", |»"y", "z"`),
    "envs/b/main.tf": caller(`"q", "p"`),
  };
  const repository = stage({ ...changing(files), apply: roots });
  const { report } = repository.check();
  expect(report.roots.map(({ path }) => path)).toEqual(["envs/a"]);
  expect(report.findings).toMatchObject([{ rule: "index-shift", file: "modules/store/main.tf", proof: "confirmed" }]);

  expect(repository.plangate("fix", "--base", "main").status).toBe(0);
  expect(repository.read("modules/store/main.tf")).not.toContain("moved");
  const applied = roots.map((root) => {
    repository.engine(`-chdir=${root}`, "init");
    return /\d+ added.*destroyed/.exec(
      repository.engine(`-chdir=${root}`, "apply", "-auto-approve", "-no-color").stdout,
    )?.[0];
  });
  expect(applied).toEqual(["0 added, 0 changed, 1 destroyed", "0 added, 0 changed, 0 destroyed"]);
});

test("moved blocks are not confirmed while the root has a workspace that is not planned", () => {
  const repository = stage(changing({ "main.tf": store, "terraform.tfvars": 'names = [«"a", |»"b"]\n' }));
  for (const command of ["new prod", "select default"]) repository.engine("workspace", ...command.split(" "));
  expect(repository.check().report.findings).toMatchObject([
    { rule: "index-shift", proof: "unchecked", proofReason: expect.stringContaining("would also apply under `prod`") },
  ]);
});

test.each([
  ["a release that changes too", `"«v1|v2»"`, "notice"],
  ["a position that is looked up", "local.positions[local.names[count.index]]", "error"],
])("grades a shift whose instances are also replaced by %s", (_, trigger, severity) => {
  const source = `locals {\n  names     = [«"a", "b"|"b", "a"»]\n  positions = { for at, name in local.names : name => at }\n}\n\nresource "terraform_data" "node" {\n  count            = length(local.names)\n  triggers_replace = [local.names[count.index], ${trigger}]\n}\n`;
  const { findings } = stage(changing(source)).check().report;
  expect(findings).toMatchObject([{ rule: "index-shift", severity }]);
});

test("a fix that does not help is not confirmed, and not written", () => {
  const source = `locals {\n  names = [«"a", |»"b", "c"]\n}\n\nresource "terraform_data" "node" {\n  count            = length(local.names)\n  triggers_replace = "\${local.names[count.index]}-\${count.index}"\n}\n`;
  const repository = stage(changing(source));
  const [finding] = repository.check().report.findings;
  expect(finding).toMatchObject({
    rule: "index-shift",
    severity: "error",
    proof: "unchecked",
    proofReason: expect.stringContaining("still changes"),
  });
  expect(Object.keys(finding?.fix ?? {})).toEqual(["description"]);
  expect(repository.plangate("fix", "--base", "main").status).toBe(1);
  expect(repository.git("status", "--porcelain")).toBe("");
});

test("what is still replaced without the re-read is taken out of the impact, and no longer blocks", () => {
  const repository = stage(
    changing({
      "main.tf": held("«v1|v2»", `filename   = "zone.txt"`, "local_file", "content"),
      "zone.txt": "«north|south»",
    }),
  );
  const { report } = repository.check();
  expect(report.verdict).toBe("pass");
  expect(report.findings).toMatchObject([{ rule: "spurious-reread", severity: "notice", impact: [] }]);
});

test("two causes of one replacement do not excuse each other when their fixes cannot be tried together", () => {
  const mirrored = (name: string) => `resource "local_file" "${name}" {
  filename        = "out/${name}"
  content         = "x"
  file_permission = "«0600|0644»"
}

data "local_file" "${name}" {
  filename   = "out/${name}"
  depends_on = [local_file.${name}]
}
`;
  const server = `resource "terraform_data" "server" {\n  triggers_replace = [data.local_file.a.content, data.local_file.b.content]\n}\n`;
  const { report } = stage(changing([mirrored("a"), mirrored("b"), server].join("\n"))).check();
  expect(report.findings.map(({ severity, proof }) => `${severity} ${proof}`)).toEqual([
    "error unchecked",
    "error unchecked",
  ]);
});

test.each([
  ["in the same root", { "a/main.tf": "FIRST\nSECOND" }, ["a"]],
  ["in another root", { "a/main.tf": "FIRST", "b/main.tf": "SECOND" }, ["a", "b"]],
])("a depends_on stays if another call of its module %s needs it", (_, layout, apply) => {
  const call = (name: string, file: string, after: string) =>
    `module "${name}" {\n  source = "../m"\n  file   = "${file}"\n  after  = ${after}.id\n}\n`;
  const first = `resource "terraform_data" "release" {\n  input = "«v1|v2»"\n}\n\n${call("needless", "zone.txt", "terraform_data.release")}`;
  const second = `resource "local_file" "made" {\n  filename = "out/made"\n  content  = "x"\n}\n\n${call("needed", "out/made", "local_file.made")}`;
  const roots = Object.entries(layout).map(([path, text]) => [
    path,
    text.replace("FIRST", first).replace("SECOND", second),
  ]);
  const module = `variable "file" {}\nvariable "after" {}\n\ndata "local_file" "it" {\n  filename   = var.file\n  depends_on = [var.after]\n}\n\nresource "terraform_data" "server" {\n  triggers_replace = data.local_file.it.content\n}\n`;
  const repository = stage({
    ...changing({ ...Object.fromEntries(roots), "a/zone.txt": "north", "m/main.tf": module }),
    apply,
  });
  expect(repository.plangate("fix", "--base", "main").stdout).toMatch(/may need its wait/);
  expect(repository.git("status", "--porcelain")).toBe("");
});

test("new keys are not confirmed while a caller of the module is excluded", () => {
  const files = {
    ".plangate.yml": "exclude: [envs/b]\n",
    "modules/store/main.tf": store,
    "envs/a/main.tf": caller(`«"x", |»"y"`),
    "envs/b/main.tf": caller(`"q"`),
  };
  const [finding] = stage({ ...changing(files), apply: ["envs/a"] }).check().report.findings;
  expect(finding?.proofReason).toContain("would also apply under `envs/b`");
});

test("a witness is confirmed, and fails a plain plan at the finding's line", () => {
  const source = `variable "zones" {\n  type    = list(string)\n  default = ["a"]\n}\n\noutput "zone" {\n  value = «var.zones|var.zones[0]»\n}\n`;
  const repository = stage(changing(source));
  const [finding] = repository.check().report.findings;
  expect(finding).toMatchObject({ rule: "index-risk", line: 7, proof: "confirmed" });
  writeFiles(repository.cwd, { "witness.tfvars": finding?.witness?.tfvars ?? "" });
  expect(repository.engine("plan", "-no-color", "-var-file=witness.tfvars").stderr).toMatch(
    /Invalid index\s+on main.tf line 7/,
  );
});

test.each([
  ["a clean pull request", held("v1") + `«|\nresource "terraform_data" "new" {}\n»`, [], 1],
  ["two fixes in one root", held("«v1|v2»") + held("«v1|v2»").replace(/release|script|server/g, "$&2"), [], 2],
  ["a failing one with proof off", held("«v1|v2»"), ["--no-proof"], 1],
])("%s takes this many plans", (_, source, options, plans) => {
  const engine = countingEngine();
  stage({ ...changing(source), env: engine.env }).check(...options);
  expect(engine.plans()).toHaveLength(plans);
});
