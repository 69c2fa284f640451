import { delimiter, dirname, join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { changing } from "../support/changing.ts";
import { engineEnv, LAB, labProgram, mustRun, stage, temporaryFolder, TERRAFORM, TOFU } from "../support/lab.ts";

type Repository = ReturnType<typeof stage>;

/** What the engine's own plan does to the resources and the outputs, but for moves. */
function pending(repository: Repository) {
  repository.engine("init");
  expect(repository.engine("plan", "-out=now.tfplan").stderr).toBe("");
  const plan = JSON.parse(repository.engine("show", "-json", "now.tfplan").stdout);
  const all: [string, { actions: string[] }][] = [
    ...plan.resource_changes.map(({ address, change }: { address: string; change: unknown }) => [address, change]),
    ...Object.entries(plan.output_changes ?? {}),
  ];
  return all
    .filter(([, { actions }]) => actions[0] !== "no-op")
    .map(([address, { actions }]) => `${actions.join()} ${address.replace("terraform_data.", "")}`);
}

const resource = (name: string, ...lines: string[]) =>
  `resource "terraform_data" "${name}" {\n${lines.map((line) => `  ${line}\n`).join("")}}\n`;
const output = (name: string, value: string) => `output "${name}" {\n  value = ${value}\n}\n`;
const zones = `locals {\n  zones = [«"a", |»"b", "c"]\n}\n`;
const counted = resource("subnet", "count = length(local.zones)", "triggers_replace = local.zones[count.index]");

test.each<[string, string[], string[]]>([
  [
    "indexes that are applied at once and further on",
    [
      counted,
      "locals {\n  ids = terraform_data.subnet.*.id\n}\n",
      resource("database", "triggers_replace = [terraform_data.subnet.1.id, local.zones[1]]"),
      output("id", "local.ids.1"),
    ],
    ["delete subnet[0]"],
  ],
  [
    "keys with a prefix, which other blocks use",
    [
      resource(
        "subnet",
        'for_each = { for i, zone in local.zones : "s${i + 1}" => { zone = zone } }',
        "triggers_replace = each.value.zone",
      ),
      resource(
        "route",
        "for_each = terraform_data.subnet",
        "triggers_replace = [each.value.id, terraform_data.subnet[each.key].id]",
      ),
      "locals {\n  ids = { for key, subnet in terraform_data.subnet : key => subnet.id }\n}\n",
      output("direct", 'terraform_data.subnet["s2"].id'),
      output("further", 'local.ids["s2"]'),
    ],
    ['delete route["s1"]', 'delete subnet["s1"]'],
  ],
  [
    "a count, a set of indexes and zipmap over one list",
    [
      counted,
      resource(
        "route",
        "for_each = toset([for i in range(length(local.zones)) : tostring(i)])",
        "triggers_replace = [local.zones[each.key], terraform_data.subnet[each.key].id]",
      ),
      resource(
        "alarm",
        "for_each = zipmap(range(length(local.zones)), local.zones)",
        "triggers_replace = each.value",
        'input = "alarm ${each.key}"',
      ),
    ],
    ['delete alarm["0"]', 'update alarm["b"]', 'update alarm["c"]', 'delete route["0"]', "delete subnet[0]"],
  ],
  [
    "a set of indexes that is read through each.value",
    [
      resource(
        "subnet",
        "for_each = toset([for i, zone in local.zones : tostring(i)])",
        "triggers_replace = local.zones[each.value]",
      ),
    ],
    ['delete subnet["0"]'],
  ],
])("the fix of %s loses only the item that left", (_, blocks, left) => {
  const repository = stage(changing([zones, ...blocks].join("\n")));
  repository.plangate("fix", "--base", "main");
  expect(pending(repository)).toEqual(left);
});

test("no edit is offered that would hand a fixed count other subnets", () => {
  const hosts = resource("host", "count = 2", "triggers_replace = element(terraform_data.subnet[*].id, count.index)");
  const [finding, ...others] = stage(changing([zones, counted, hosts].join("\n"))).check().report.findings;
  expect(others).toEqual([]);
  expect(finding).toMatchObject({ severity: "error", proofReason: expect.stringContaining("host[1]` is still lost") });
  expect(finding?.fix?.edits).toBeUndefined();
});

test("an index is not changed for one environment if another needs it as it is", () => {
  const source = `variable "zones" {}\n\n${counted.replaceAll("local.", "var.")}\n${output("id", "terraform_data.subnet[1].id")}`;
  const call = (list: string) => `module "net" {\n  source = "../net"\n  zones  = [${list}]\n}\n`;
  const files = { "net/main.tf": source, "dev/main.tf": call(`«"a", |»"b", "c"`), "prod/main.tf": call(`"a", "b"`) };
  const [finding] = stage(changing(files, { apply: ["dev", "prod"] })).check().report.findings;
  expect(finding?.proofReason).toContain("`terraform_data.subnet[1]` would then find another item");
  expect(finding?.fix?.edits).toBeUndefined();
});

describe("in a downloaded module", () => {
  function firewall(keys: string, value: string, more = {}) {
    const rule = resource("rule", "count = length(var.ports)", `triggers_replace = ${value}`);
    const alarm = resource(
      "alarm",
      "count = max(0, length(var.ports))",
      "triggers_replace = terraform_data.rule[count.index].id",
    );
    const published = stage({ head: { "main.tf": `variable "ports" {}\n\n${rule}\n${alarm}` } });
    const call = `variable "team" {\n  default = ""\n}\n\nmodule "wall" {\n  source   = "git::file://${published.cwd}?ref=pr"\n  for_each = toset([${keys}])\n  ports    = [«22, |»80, 443]\n}\n`;
    return stage(changing(call, more));
  }

  test.each([TERRAFORM, TOFU])("the commands for %s leave only the revoked rule to destroy", (engine) => {
    const repository = firewall('"it\'s `a` $b"', "var.ports[count.index]", { engine });
    const fix = repository.check().report.findings[0]?.fix;
    expect(fix?.description).toMatch(
      /move the last item to index 0.*`module.wall.terraform_data.rule`.*`expendable`.*`state mv`/,
    );
    const script = fix?.commands?.join("\n") ?? "";
    const shown = repository.plangate("check", "--base", "main", "--tool", repository.tool, "--format", "markdown");
    expect(shown.stdout).toContain(`sh\n${script}\n`);

    repository.engine("init");
    mustRun("sh", ["-ec", script], repository);
    const wall = 'module.wall["it\'s `a` $b"]';
    expect(pending(repository)).toEqual([`delete ${wall}.alarm[3]`, `delete ${wall}.rule[3]`]);
    expect(repository.check().report.findings).toEqual([]);
  });

  test("a Terragrunt unit that downloads its module gets commands for Terragrunt", () => {
    const module = `terraform {\n  backend "local" {}\n}\n\nvariable "zones" {\n  type = list(string)\n}\n\n${counted.replaceAll("local.", "var.")}`;
    const published = stage({ head: { "main.tf": module } });
    const unit = `terraform {\n  source = "git::file://${published.cwd}//?ref=pr"\n}\nremote_state {\n  backend = "local"\n  config  = { path = "${temporaryFolder()}/state" }\n}\ninputs = { zones = [«"a", |»"b"] }\n`;
    const PATH = [dirname(labProgram("terragrunt")), engineEnv().PATH, join(LAB, "engines", TOFU)].join(delimiter);
    const repository = stage(
      changing(
        { "terragrunt.hcl": unit },
        { apply: [], env: { PATH, TG_DOWNLOAD_DIR: temporaryFolder(), TG_TF_PATH: "terraform" } },
      ),
    );
    repository.git("checkout", "-q", "main");
    mustRun("terragrunt", ["apply", "-auto-approve"], repository);
    repository.git("checkout", "-q", "pr");
    expect(repository.check().report.findings[0]?.fix?.commands).toEqual([
      "terragrunt state mv 'terraform_data.subnet[0]' 'terraform_data.subnet[2]'",
      "terragrunt state mv 'terraform_data.subnet[1]' 'terraform_data.subnet[0]'",
    ]);
  });

  test("there are no commands if a key is a secret", () => {
    const repository = firewall("var.team", "var.ports[count.index]", { env: { TF_VAR_team: "hunter2's-key" } });
    const { report, stdout } = repository.check();
    expect(report.findings[0]?.rule).toBe("index-shift");
    expect(report.findings[0]?.fix?.commands).toBeUndefined();
    expect(stdout).not.toContain("hunter2");
  });

  test("there are no commands if the objects would be replaced at their new indexes too", () => {
    const fix = firewall('"a"', "[var.ports[count.index], count.index]").check().report.findings[0]?.fix;
    expect(fix?.description).not.toContain("state mv");
    expect(fix?.commands).toBeUndefined();
  });
});
