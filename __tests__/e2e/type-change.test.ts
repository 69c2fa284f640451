import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { changing } from "../support/changing.ts";
import { startKubernetes } from "../support/kubernetes-server.ts";
import { stage } from "../support/lab.ts";

let cluster: Awaited<ReturnType<typeof startKubernetes>>;
beforeAll(async () => {
  cluster = await startKubernetes();
});
afterAll(() => cluster.stop());

test("the blocks for a versioned type keep the object of the same name, and no other", () => {
  const source = `resource "kubernetes_config_map«|_v1»" "settings" {
  for_each = toset(["shop", "«blog|wiki»"])
  metadata { name = each.key }
}\n`;
  const repository = stage(changing(source, { env: cluster.env }));
  const { findings } = repository.check().report;
  expect(findings).toMatchObject([
    { rule: "missing-move", severity: "error", impact: [{ address: 'kubernetes_config_map.settings["shop"]' }] },
  ]);

  const configuration = findings[0]?.fix?.configuration?.replace('"ID"', '"default/shop"') ?? "";
  const importBlock = configuration.slice(configuration.indexOf("import {"));
  repository.commit({ "keep.tf": importBlock });
  expect(repository.check().report.findings).toMatchObject([
    { severity: "error", title: expect.stringContaining("imports the object of") },
  ]);

  repository.commit({ "keep.tf": configuration });
  repository.engine("init");
  expect(repository.engine("plan", "-no-color").stdout).toMatch(
    /Plan: 1 to import, 1 to add, \d to change, 1 to destroy/,
  );
});
