import { beforeAll, describe, expect, test } from "@jest/globals";
import type { Change } from "../../src/engine/plan.ts";
import type { JsonObject } from "../../src/eval/json.ts";
import type { UnprovedFinding } from "../../src/report/finding.ts";
import { findNameConflict } from "../../src/rules/replace-conflict/name-conflict.ts";
import { startKubernetes } from "../support/kubernetes-server.ts";
import { AWS_PROVIDER, startMoto } from "../support/moto.ts";
import { changing, findChangeFindings, summary } from "../support/recorded.ts";
import { requireProvider, useRecordingServer } from "../support/recording-servers.ts";

const RECORDING_TIMEOUT = 400_000;
const CREATE_FIRST = `  lifecycle {\n    create_before_destroy = true\n  }`;

const buildFile = (body = "", filename = "out/boot.sh") => `resource "local_file" "script" {
  content  = "«old|new»"
  filename = "${filename}"
${body}
}
`;
const buildDependent = (argument: string) =>
  `resource "terraform_data" "server" {\n  ${argument}\n${CREATE_FIRST}\n}\n`;
const findConflicts = (name: string, files: Parameters<typeof changing>[0], drift?: string) =>
  findChangeFindings(`replace conflict ${name}`, changing(files, { drift }));

describe("a file", () => {
  test("blocks a declared create_before_destroy at the edited line", async () => {
    const findings = await findConflicts("declared", buildFile(CREATE_FIRST));
    expect(summary(findings)).toEqual(["error replace-conflict main.tf:2"]);
    expect(findings[0]).toMatchObject({ introduced: true, message: expect.stringContaining("deletes the new one") });
    expect(findings[0]?.message).not.toContain("inherited");
  });

  test("has no impact, so that data-loss still reports the replacement", async () => {
    expect(await findConflicts("declared", buildFile(CREATE_FIRST))).toMatchObject([{ impact: [] }]);
  });

  test.each([
    [
      "a reference through a local",
      {
        "main.tf": `${buildFile()}locals {\n  path = local_file.script.filename\n}\n${buildDependent("input = local.path")}`,
      },
      "main.tf",
      "terraform_data.server",
    ],
    [
      "depends_on of a module call",
      {
        "main.tf": `${buildFile()}module "app" {\n  source     = "./app"\n  depends_on = [local_file.script]\n}\n`,
        "app/main.tf": buildDependent("input = 1"),
      },
      "main.tf",
      "module.app.terraform_data.server",
    ],
    [
      "depends_on that names its module",
      {
        "main.tf": `module "files" {\n  source = "./files"\n}\n${buildDependent("depends_on = [module.files]")}`,
        "files/main.tf": buildFile(),
      },
      "files/main.tf",
      "terraform_data.server",
    ],
  ])("names the resource from which it inherits by %s", async (name, files, editedFile, dependent) => {
    const findings = await findConflicts(name, files);
    expect(summary(findings)).toEqual([`error replace-conflict ${editedFile}:2`]);
    expect(findings[0]?.message).toContain(`inherited from the dependent resource \`${dependent}\``);
    expect(findings[0]?.fix?.description).toContain(`remove \`create_before_destroy\` from \`${dependent}\``);
  });

  test("reports one finding for the instances that one edit replaces", async () => {
    const findings = await findConflicts("instances", buildFile(`  count = 2\n${CREATE_FIRST}`, "out/${count.index}"));
    expect(findings).toMatchObject([
      { message: expect.stringContaining("`local_file.script[0]` and `local_file.script[1]`") },
    ]);
  });

  test("reports a tainted file at its block", async () => {
    const source = buildFile(CREATE_FIRST).replace("«old|new»", "same");
    const findings = await findConflicts("tainted", source, "terraform taint local_file.script");
    expect(findings).toMatchObject([{ severity: "error", line: 1, introduced: false, inBase: true }]);
  });

  test.each([
    ["the default order", buildFile()],
    ["another path", buildFile(CREATE_FIRST, "out/«a|b».sh")],
    [
      "a path that is unknown",
      `${buildFile(CREATE_FIRST, "out/${terraform_data.version.id}")}resource "terraform_data" "version" {\n  triggers_replace = «1|2»\n}\n`,
    ],
    ["the setting on a dependency", buildFile("  depends_on = [terraform_data.server]") + buildDependent("input = 1")],
    [
      "the removal of the setting",
      buildFile() + buildDependent("input = local_file.script.filename").replace("true", "«true|false»"),
    ],
    ["a resource without a name", buildDependent("triggers_replace = «1|2»")],
  ])("reports nothing for %s", async (name, source) => {
    expect(await findConflicts(name, source)).toEqual([]);
  });
});

/** A resource with `create_before_destroy`: the test's title, the type, the arguments, and the expected consequence. */
type Case = [behavior: string, type: string, body: string, consequence?: string];

/** Records one plan for all `cases`, since a plan with a cloud provider is slow. */
function testCases(
  provider: string,
  startServer: Parameters<typeof useRecordingServer>[0],
  shared: string,
  cases: Case[],
) {
  const connect = useRecordingServer(startServer);
  const files = cases.map(([, type, body], index) => [
    `case${index}.tf`,
    `resource "${type}" "case${index}" {\n${body}\n${CREATE_FIRST}\n}\n`,
  ]);
  const scenario = changing({ "shared.tf": shared, ...Object.fromEntries(files) });
  let findings: UnprovedFinding[];
  beforeAll(async () => {
    findings = await findChangeFindings(`replace conflict on ${provider}`, connect(scenario));
  }, RECORDING_TIMEOUT);

  test.each(cases.map(([behavior, type, , consequence], index) => ({ behavior, type, consequence, index })))(
    "$behavior",
    ({ type, consequence, index }) => {
      const conflicts = findings.filter(
        ({ rule, subject }) => rule === "replace-conflict" && subject === `${type}.case${index}`,
      );
      expect(conflicts).toMatchObject(
        consequence ? [{ severity: "error", message: expect.stringContaining(consequence) }] : [],
      );
    },
  );
}

describe("aws", () => {
  const shared = `${AWS_PROVIDER}
resource "aws_vpc" "network" {
  count      = «2|3»
  cidr_block = "10.\${count.index}.0.0/16"
}
`;
  const fails = "the apply fails";
  testCases("aws", startMoto, shared, [
    [
      "blocks a group with the same name and VPC",
      "aws_security_group",
      `name = "a"\ndescription = "«old|new»"\nvpc_id = aws_vpc.network[0].id`,
      fails,
    ],
    ["blocks a group in the default VPC", "aws_security_group", `name = "b"\ndescription = "«old|new»"`, fails],
    [
      "passes a group that moves to another VPC",
      "aws_security_group",
      `name = "c"\nvpc_id = aws_vpc.network[«0|1»].id`,
    ],
    ["passes a group that moves to a new VPC", "aws_security_group", `name = "d"\nvpc_id = aws_vpc.network[«0|2»].id`],
    ["passes name_prefix", "aws_security_group", `name_prefix = "e"\ndescription = "«old|new»"`],
    ["passes a generated name", "aws_security_group", `description = "«old|new»"`],
    [
      "passes a log group that moves to another region",
      "aws_cloudwatch_log_group",
      `name = "f"\nregion = "«us-east-1|us-west-2»"`,
    ],
    [
      "blocks a log group in the same region",
      "aws_cloudwatch_log_group",
      `name = "g"\nlog_group_class = "«STANDARD|INFREQUENT_ACCESS»"`,
      fails,
    ],
    [
      "passes a type whose names need not be unique",
      "aws_cognito_user_pool",
      `name = "h"\nusername_attributes = [«|"email"»]`,
    ],
  ]);
});

describe("kubernetes", () => {
  const buildSecret = (metadata: string, type = "«Opaque|example.com/custom»") =>
    `metadata {\n${metadata}\n}\ntype = "${type}"`;
  testCases("kubernetes", startKubernetes, requireProvider("kubernetes", "3.1.0"), [
    ["blocks the same name and namespace", "kubernetes_secret_v1", buildSecret(`name = "a"`), "the apply fails"],
    [
      "passes another namespace",
      "kubernetes_secret_v1",
      buildSecret(`name = "b"\nnamespace = "«default|kube-public»"`),
    ],
    ["passes generate_name", "kubernetes_secret_v1", buildSecret(`generate_name = "c-"`)],
  ]);
});

describe("findNameConflict", () => {
  function findOutcome(type: string, before: JsonObject, edited: JsonObject) {
    const change: Change = {
      address: { module: [], mode: "managed", type, name: "this", key: undefined },
      id: `${type}.this`,
      previousId: `${type}.this`,
      action: "replace",
      createsFirst: true,
      forgetsOldObject: false,
      imports: false,
      isDeposed: false,
      reason: "replace_because_cannot_update",
      before,
      after: { ...before, ...edited },
      unknown: { id: true },
      beforeSensitive: false,
      afterSensitive: false,
      replacePaths: Object.keys(edited).map((name) => [name]),
    };
    return findNameConflict(change, (path) => path !== "id")?.outcome;
  }

  const instance = {
    id: "projects/shop/zones/us-east1-b/instances/web",
    name: "web",
    project: "shop",
    zone: "us-east1-b",
  };
  const secret = {
    id: "projects/1001/secrets/key",
    secret_id: "key",
    name: "projects/1001/secrets/key",
    project: "shop",
  };
  const servers = "/subscriptions/1/resourceGroups/app/providers/Microsoft.Sql/servers";
  const database = { id: `${servers}/a/databases/orders`, name: "orders", server_id: `${servers}/a` };
  const publicIp = {
    id: "/subscriptions/1/resourceGroups/app/providers/Microsoft.Network/publicIPAddresses/web",
    name: "web",
    resource_group_name: "app",
    location: "westeurope",
  };

  test.each<[string, JsonObject, JsonObject, string | undefined]>([
    ["google_compute_instance", { hostname: "a.example.com" }, instance, "create-fails"],
    ["google_compute_instance", { zone: "us-east1-c" }, instance, undefined],
    ["google_secret_manager_secret", { replication: [] }, secret, "create-fails"],
    ["google_secret_manager_secret", { project: "other" }, secret, undefined],
    [
      "google_monitoring_alert_policy",
      { combiner: "OR" },
      { id: "projects/shop/alertPolicies/1", display_name: "a" },
      undefined,
    ],
    ["google_storage_bucket", { project: "other" }, { id: "logs", name: "logs", project: "shop" }, "create-fails"],
    ["azurerm_mssql_database", { collation: "other" }, database, "create-fails"],
    ["azurerm_mssql_database", { server_id: `${servers}/b` }, database, undefined],
    ["azurerm_public_ip", { location: "northeurope" }, publicIp, "create-fails"],
    ["azurerm_public_ip", { resource_group_name: "other" }, publicIp, undefined],
    [
      "azurerm_storage_account",
      { resource_group_name: "other" },
      { name: "logs", resource_group_name: "app" },
      "create-fails",
    ],
    ["aws_s3_object", { kms_key_id: "other" }, { bucket: "site", key: "index.html" }, "object-deleted"],
    ["kubernetes_labels", { kind: "Pod" }, { metadata: [{ name: "web" }] }, undefined],
    ["docker_container", { image: "other" }, { name: "web" }, "unknown"],
  ])("%s with the edit %j", (type, edited, before, expected) => {
    expect(findOutcome(type, before, edited)).toBe(expected);
  });
});
