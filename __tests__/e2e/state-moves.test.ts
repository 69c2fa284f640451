import { delimiter, dirname } from "node:path";
import { expect, test } from "@jest/globals";
import { checkServed, httpBackend } from "../support/backend-servers.ts";
import { changing } from "../support/changing.ts";
import { engineEnv, labProgram, mustRun, stage, temporaryFolder } from "../support/lab.ts";

/** The shape of a VPC module with a single NAT gateway: `nat` reads the list, but its count stays 1. */
const NETWORK = `variable "zones" { type = list(string) }
variable "single" { default = true }
resource "terraform_data" "subnet" {
  count            = length(var.zones)
  triggers_replace = element(var.zones, count.index)
}
resource "terraform_data" "nat" {
  count = var.single ? 1 : length(var.zones)
  input = element(var.zones, count.index)
}
output "nat_id" { value = terraform_data.nat[0].id }
output "first_subnet_id" { value = terraform_data.subnet[0].id }
`;
const ZONES = '[«|"c", »"a", "b"]';

const publishModule = (source: string) => `git::file://${stage({ head: { "main.tf": source } }).cwd}//?ref=pr`;

const formatCall = (name: string, source: string) =>
  `module "${name}" {\n  source = "${source}"\n  zones = ${ZONES}\n}\n`;

const listExpectedCommands = (program: string, prefix: string) =>
  [1, 0].map(
    (index) =>
      `${program} state mv '${prefix}terraform_data.subnet[${index}]' '${prefix}terraform_data.subnet[${index + 1}]'`,
  );

test("the commands leave an instance whose count stays 1, and the first finding has those of the whole root", () => {
  const source = publishModule(NETWORK);
  const repository = stage(changing(formatCall("a", source) + formatCall("b", source)));
  const storedState = repository.read("terraform.tfstate");
  const { report, stderr } = repository.check();
  const commands = ["module.a.", "module.b."].flatMap((prefix) => listExpectedCommands("terraform", prefix));
  expect(report.findings).toMatchObject([
    { proof: "confirmed", fix: { commands, stillLost: [] } },
    { proof: "confirmed", fix: { description: expect.stringContaining("commands of the finding at `main.tf:1`") } },
  ]);
  expect(report.findings[1]?.fix?.commands).toBeUndefined();
  expect(stderr.match(/planning with the fix/g)).toHaveLength(1);
  expect(repository.read("terraform.tfstate")).toBe(storedState);

  const fixRun = repository.plangate("fix", "--base", "main");
  expect([fixRun.status, fixRun.stdout]).toEqual([1, expect.stringContaining("There is no confirmed fix to write.")]);
  expect(repository.check("--no-proof").report.findings[0]).toMatchObject({
    proofReason: expect.stringContaining("check again with proof on"),
    fix: { description: expect.stringContaining("move the item at index 0 to the end") },
  });
  expect(repository.check("--no-proof").stdout).not.toContain("terraform state mv");

  repository.engine("init");
  mustRun("sh", ["-ec", commands.join("\n")], repository);
  expect(repository.engine("plan", "-no-color").stdout).toContain("Plan: 2 to add, 2 to change, 0 to destroy.");
});

test("commands that would replace an object that the plan keeps are omitted", () => {
  const source = publishModule(NETWORK.replace("triggers_replace =", "input ="));
  const user = 'resource "terraform_data" "db" { triggers_replace = module.a.first_subnet_id }\n';
  const [finding] = stage(changing(formatCall("a", source) + user)).check().report.findings;
  expect(finding?.proofReason).toContain("also replaces or destroys `terraform_data.db`");
  expect(finding?.fix?.commands).toBeUndefined();
});

test("a remote state is neither locked nor written", async () => {
  const repository = stage(changing(formatCall("a", publishModule(NETWORK))));
  const { block, writes } = await httpBackend(repository.read("terraform.tfstate"));
  repository.commit({ "backend.tf": block, "terraform.tfstate": null });
  const { findings } = await checkServed(repository);
  expect(findings.flatMap(({ fix }) => fix?.commands ?? [])).toEqual(listExpectedCommands("terraform", "module.a."));
  expect(writes).toEqual([]);
});

test("the remote state of a Terragrunt unit is neither locked nor written", async () => {
  const applied = stage({ base: { "main.tf": NETWORK, "terraform.tfvars": 'zones = ["a", "b"]' } });
  const { block, writes } = await httpBackend(applied.read("terraform.tfstate"));
  const source = publishModule(`terraform {\n  backend "http" {}\n}\n${NETWORK}`);
  const settings = block.split("\n").filter((line) => line.includes("address"));
  const unit = `terraform { source = "${source}" }
remote_state {
  backend = "http"
  config = {\n${settings.join("\n")}\n  }
}
inputs = { zones = ${ZONES} }\n`;
  const PATH = [dirname(labProgram("terragrunt")), engineEnv().PATH].join(delimiter);
  const env = { PATH, TG_DOWNLOAD_DIR: temporaryFolder(), TG_TF_PATH: "terraform" };
  const { findings } = await checkServed(stage(changing({ "terragrunt.hcl": unit }, { apply: [], env })));
  expect(findings.flatMap(({ fix }) => fix?.commands ?? [])).toEqual(listExpectedCommands("terragrunt", ""));
  expect(writes).toEqual([]);
});

test("Terraform 0.12 gets confirmed commands for a shift, and no moved block", () => {
  const source = `locals { zones = ${ZONES} }
resource "null_resource" "subnet" {
  count    = length(local.zones)
  triggers = { zone = local.zones[count.index] }
}\n`;
  const [finding] = stage(changing(source, { engine: "terraform-0.12.31" })).check().report.findings;
  expect(finding).toMatchObject({ rule: "index-shift", proof: "confirmed", fix: { stillLost: [] } });
  expect([finding?.fix?.commands?.length, finding?.fix?.edits]).toEqual([2, undefined]);
});
