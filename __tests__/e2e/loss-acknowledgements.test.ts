// How a loss is acknowledged, with Vault mounts as the objects that hold data.
import { afterEach, beforeEach, expect, test } from "@jest/globals";
import { changing } from "../support/changing.ts";
import { type Files, labProgram, stage } from "../support/lab.ts";
import { startVault } from "../support/vault-server.ts";

let vault: Awaited<ReturnType<typeof startVault>>;
beforeEach(async () => {
  vault = await startVault();
});
afterEach(() => vault.stop());

const PROVIDER = `terraform {
  required_providers {
    vault = { source = "hashicorp/vault", version = "5.9.0" }
  }
}
`;
const MOUNT = 'resource "vault_mount" "apps" {\n  path = "apps"\n  type = "kv"\n}\n';
const formatRemovedBlock = (destroy: boolean) =>
  `removed {\n  from = vault_mount.apps\n  lifecycle {\n    destroy = ${destroy}\n  }\n}\n`;

const stageFileDeletion = (base: Files = {}) =>
  stage({ base: { "provider.tf": PROVIDER, "apps.tf": MOUNT, ...base }, head: { "apps.tf": null }, env: vault.env });

const findAdvisedComment = ({ findings }) => /`(# plangate:ignore [^`]+)`/.exec(findings[0].fix.description)?.[1];

test("a deleted file blocks until the advised comment or a removed block acknowledges it", () => {
  const repository = stageFileDeletion();
  const { report } = repository.check();
  expect(report).toMatchObject({ verdict: "fail", findings: [{ rule: "data-loss", severity: "error" }] });
  expect(report.findings[0].fix?.description).toContain("`removed`");

  repository.commit({ "notes.tf": `${findAdvisedComment(report)}\n` });
  expect(repository.check().report).toMatchObject({
    verdict: "pass",
    findings: [{ rule: "data-loss", ignored: { by: "comment", added: true } }],
  });

  repository.commit({ "notes.tf": formatRemovedBlock(true) });
  expect(repository.check().report).toMatchObject({
    verdict: "pass",
    findings: [{ rule: "data-loss", ignored: { by: "removed", reason: "vault_mount.apps" } }],
  });

  repository.commit({ "notes.tf": formatRemovedBlock(false) });
  expect(repository.check().report).toMatchObject({ verdict: "pass", findings: [] });
});

test("neither a removed block nor a comment acknowledges the loss of a protected address", () => {
  const repository = stageFileDeletion({ ".plangate.yml": "protect: [vault_mount.apps]\nexpendable: ['*']\n" });
  repository.commit({ "notes.tf": `# plangate:ignore data-loss vault_mount.apps unused\n${formatRemovedBlock(true)}` });
  expect(repository.check().report).toMatchObject({
    verdict: "fail",
    findings: [{ rule: "data-loss", severity: "error", needsLabel: true }, { rule: "unused-ignore" }],
  });
});

test("a comment that the base already has acknowledges nothing", () => {
  const { report } = stageFileDeletion({ "notes.tf": "# plangate:ignore data-loss vault_mount.apps unused\n" }).check();
  expect(report).toMatchObject({ verdict: "fail", findings: [{ rule: "data-loss" }, { rule: "unused-ignore" }] });
});

test("a comment that names one instance key leaves the other key blocking, even above the edited line", () => {
  const source = `
resource "vault_mount" "team" {
  «|# plangate:ignore data-loss vault_mount.team["old shop"] the shop has closed»
  for_each = toset(["ops"«, "old shop", "billing"|»])
  path     = replace(each.key, " ", "-")
  type     = "kv"
}`;
  const { report } = stage(changing({ "provider.tf": PROVIDER, "main.tf": source }, { env: vault.env })).check();
  expect(report.findings).toMatchObject([
    { severity: "error", impact: [{ address: 'vault_mount.team["billing"]' }] },
    { ignored: { by: "comment" }, impact: [{ address: 'vault_mount.team["old shop"]' }] },
  ]);
  expect(report.verdict).toBe("fail");
  expect(report.findings[0].fix?.description).not.toContain("`removed`");
});

test("a removed block in a downloaded module does not acknowledge the loss of the caller's data", () => {
  const module = stage({ base: { "main.tf": PROVIDER + MOUNT }, apply: [] });
  module.commit({ "main.tf": PROVIDER + formatRemovedBlock(true) });
  const source = `module "store" { source = "git::file://${module.cwd}?ref=«main|pr»" }`;
  const { report } = stage(changing({ "provider.tf": PROVIDER, "main.tf": source }, { env: vault.env })).check();
  expect(report).toMatchObject({ verdict: "fail", findings: [{ rule: "data-loss", file: "main.tf", line: 1 }] });
});

test("each comment is reported, and a star in a quoted key is no wildcard", () => {
  const source = `
«|# plangate:ignore data-loss vault_mount.team["*"] first reason
# plangate:ignore data-loss vault_mount.team["b"] second reason»
resource "vault_mount" "team" {
  for_each = toset([«"*", "a", "b"|»])
  path     = md5(each.key)
  type     = "kv"
}`;
  const { report } = stage(changing({ "provider.tf": PROVIDER, "main.tf": source }, { env: vault.env })).check();
  expect(report.findings.map(({ impact, ignored }) => [impact.map(({ address }) => address), ignored?.reason])).toEqual(
    [
      [['vault_mount.team["a"]'], undefined],
      [['vault_mount.team["*"]'], 'vault_mount.team["*"] first reason'],
      [['vault_mount.team["b"]'], 'vault_mount.team["b"] second reason'],
    ],
  );
});

test("a secret whose value is under ignore_changes holds data", () => {
  const source = `«resource "vault_kv_secret_v2" "api" {
  mount     = "secret"
  name      = "api"
  data_json = jsonencode({ key = "placeholder" })
  lifecycle { ignore_changes = [data_json] }
}|»`;
  const { report } = stage(changing({ "provider.tf": PROVIDER, "main.tf": source }, { env: vault.env })).check();
  expect(report).toMatchObject({ verdict: "fail", findings: [{ rule: "data-loss" }] });
});

test("an update that overwrites a value which was under ignore_changes is a loss", () => {
  const source = `resource "vault_generic_secret" "api" {
  path      = "secret/api"
  data_json = jsonencode({ key = "placeholder" })
  «lifecycle { ignore_changes = [data_json] }|»
}`;
  const drift = `SNOWFLAKE_DISABLE_PLATFORM_DETECTION=true ${labProgram("vault")} kv put secret/api key=real`;
  const { report } = stage(changing({ "provider.tf": PROVIDER, "main.tf": source }, { env: vault.env, drift })).check();
  expect(report).toMatchObject({ verdict: "fail", findings: [{ rule: "data-loss", impact: [{ action: "update" }] }] });
});
