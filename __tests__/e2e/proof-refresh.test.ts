import { describe, expect, test } from "@jest/globals";
import { checkServed, httpBackend } from "../support/backend-servers.ts";
import { changing } from "../support/changing.ts";
import { countingEngine } from "../support/counting-engine.ts";
import { stage, TERRAFORM, TOFU } from "../support/lab.ts";

// Both servers are replaced for the deferred read. Once the file has drifted, one of them is replaced with the fix too,
// which a plan from the stored state alone would not show.
const servers = (file = "settings", more = "") => `
resource "terraform_data" "release" {
  input = "«v1|v2»"
}

data "template_file" "script" {
  template   = "echo ready"
  depends_on = [terraform_data.release]
}

resource "local_file" "${file}" {
  filename = "\${path.module}/out/settings"
  content  = "on"
}

resource "terraform_data" "plain" {
  triggers_replace = data.template_file.script.rendered
}

resource "terraform_data" "configured" {
  triggers_replace = [data.template_file.script.rendered, local_file.${file}.id]
}
${more}`;

const DRIFT = "echo off > out/settings";
const MOVED = "«|moved {\n  from = local_file.settings\n  to   = local_file.renamed\n}\n»";

describe.each([TERRAFORM, TOFU])("a proof that does not refresh agrees with one that does, on %s", (engine) => {
  async function expectAgreement(repository, plans, stillLost) {
    const cheap = await checkServed(repository);
    const cheapPlans = plans();
    const full = await checkServed(repository, "--proof-refresh");

    const refreshing = (lines) => lines.filter((line) => !line.includes("-refresh=false"));
    expect([cheapPlans.length, refreshing(cheapPlans).length]).toEqual([2, 1]);
    expect(refreshing(plans().slice(cheapPlans.length))).toHaveLength(2);
    expect(cheap).toEqual(full);
    expect(cheap.findings).toMatchObject([{ rule: "spurious-reread", fix: { confirmed: true } }]);
    expect(cheap.findings[0].fix?.stillLost?.map(({ address }) => address) ?? []).toEqual(stillLost);
  }

  test.each([
    ["with no drift", servers(), undefined, []],
    ["with drift", servers(), DRIFT, ["terraform_data.configured"]],
    ["with a move", servers("«settings|renamed»", MOVED), undefined, []],
    ["with drift and a move", servers("«settings|renamed»", MOVED), DRIFT, ["terraform_data.configured"]],
  ])("%s", async (_, source, drift, stillLost) => {
    const { env, plans } = countingEngine(engine);
    const repository = stage(changing(source, { engine, env, drift }));
    const stored = repository.read("terraform.tfstate");
    await expectAgreement(repository, plans, stillLost);
    expect(repository.read("terraform.tfstate")).toBe(stored);
  });

  test("with drift and a remote backend, which is never written", async () => {
    const { env, plans } = countingEngine(engine);
    const repository = stage(changing(servers(), { engine, env, drift: `${DRIFT}; mv terraform.tfstate out/state` }));
    const { block, writes } = await httpBackend(repository.read("out/state"));
    repository.commit({ "backend.tf": block });
    await expectAgreement(repository, plans, ["terraform_data.configured"]);
    expect(writes).toEqual([]);
  });
});

test("a module that holds a data source moves in a plan that does not refresh", () => {
  const files = {
    "main.tf": `module "«old|new»" {\n  source = "./m"\n}\n`,
    "m/main.tf": `data "template_file" "name" {\n  template = "db"\n}\n\nresource "terraform_data" "db" {\n  input = "orders"\n}\n`,
  };
  const { findings } = stage(changing(files)).check().report;
  expect(findings).toMatchObject([{ rule: "missing-move", fix: { confirmed: true } }]);
});

test("a fix is planned with a refresh where a provider is configured from a resource", () => {
  const source = `
resource "terraform_data" "«old|new»" {
  input = "http://127.0.0.1:9"
}

provider "tls" {
  proxy {
    url = terraform_data.«old|new».output
  }
}
`;
  const { env, plans } = countingEngine();
  stage(changing(source, { env })).check();
  expect(plans().map((line) => line.includes("-refresh=false"))).toEqual([false, false]);
});
