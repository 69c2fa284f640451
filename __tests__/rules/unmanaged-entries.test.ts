// A plan with a cloud provider is slow to record, so each provider has one pull request, with a file for each test.
import { beforeAll, describe, expect, test } from "@jest/globals";
import { findListOwner } from "../../src/providers/list-owners/index.ts";
import type { UnprovedFinding } from "../../src/report/finding.ts";
import { extractEntries } from "../../src/rules/unmanaged-entries/entries.ts";
import { startGoogle } from "../support/google-server.ts";
import { AWS_PROVIDER, startMoto } from "../support/moto.ts";
import { changing, findChangeFindings } from "../support/recorded.ts";
import { requireProvider, useRecordingServer } from "../support/recording-servers.ts";
import { startVault } from "../support/vault-server.ts";

const RECORDING_TIMEOUT = 400_000;

interface Case {
  readonly behavior: string;
  /** `NAME` stands for a name that is unique to the case. */
  readonly source: string;
  readonly drift?: string;
  /** Absent if there must be no finding. */
  readonly expected?: { severity: string; message: string; line?: number; introduced?: boolean; inBase?: boolean };
}

/** Defines a test for each of `cases`. `buildDrift` joins their drift scripts. */
function testCases(
  fixtureName: string,
  startServer: Parameters<typeof useRecordingServer>[0],
  sharedSource: string,
  buildDrift: (scripts: string) => string,
  cases: readonly Case[],
) {
  const connect = useRecordingServer(startServer);
  const namedCases = cases.map((testCase, index) => ({ ...testCase, name: `case${index}` }));
  const files = namedCases.map(({ name, source }) => [`${name}.tf`, source.replaceAll("NAME", name)]);
  const drift = buildDrift(namedCases.map(({ name, drift = "" }) => drift.replaceAll("NAME", name)).join("\n"));
  const scenario = changing({ "shared.tf": sharedSource, ...Object.fromEntries(files) }, { drift });
  const findFindings = async (showsValues: boolean) =>
    (await findChangeFindings(fixtureName, connect(scenario), showsValues)).filter(
      ({ rule }) => rule === "unmanaged-entries",
    );

  let findings: UnprovedFinding[];
  beforeAll(async () => {
    findings = await findFindings(true);
  }, RECORDING_TIMEOUT);

  test.each(namedCases)("$behavior", ({ name, expected }) => {
    const ofCase = findings.filter(({ subject }) => new RegExp(`\\.${name}\\b`).test(subject));
    const message = expect.stringContaining(expected?.message.replaceAll("NAME", name) ?? "");
    expect(ofCase).toMatchObject(expected ? [{ ...expected, message, file: `${name}.tf` }] : []);
  });

  test("has the same findings, without entry names, if values are hidden", async () => {
    const hidden = await findFindings(false);
    expect(hidden).toHaveLength(cases.filter(({ expected }) => expected).length);
    expect(JSON.stringify(findings)).toMatch(/on-call/);
    expect(JSON.stringify(hidden)).not.toMatch(/on-call|10\.9\./);
  });
}

describe("aws", () => {
  const shared = `${AWS_PROVIDER}
resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_internet_gateway" "main" {
  vpc_id = aws_vpc.main.id
}

locals {
  trust = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
  })
  permissions = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "logs:Get*", Resource = "*" }] })
}

resource "aws_iam_role" "app" {
  name               = "app"
  assume_role_policy = local.trust
}
`;
  const buildDrift = (scripts: string) => `
call() { curl -sf -o /dev/null --noproxy '*' --aws-sigv4 "aws:amz:us-east-1:$1" --user test:test "$AWS_ENDPOINT_URL/" -d "$2"; }
attach_policy() { call iam "Action=AttachRolePolicy&Version=2010-05-08&RoleName=$1&PolicyArn=arn:aws:iam::123456789012:policy/$2"; }
allow_ssh() { call ec2 "Action=AuthorizeSecurityGroupIngress&Version=2016-11-15&GroupId=$(terraform output -raw "$1")&IpPermissions.1.IpProtocol=tcp&IpPermissions.1.FromPort=22&IpPermissions.1.ToPort=22&IpPermissions.1.IpRanges.1.CidrIp=10.9.0.0/16"; }
call iam "Action=CreateRole&Version=2010-05-08&RoleName=on-call&AssumeRolePolicyDocument=%7B%7D"
${scripts}`;

  const policy = `resource "aws_iam_policy" "NAME" {
  name   = "NAME"
  policy = local.permissions
}
`;
  const attachment = `resource "aws_iam_policy_attachment" "NAME" {
  name       = "NAME"
  policy_arn = aws_iam_policy.NAME.arn
  roles      = [aws_iam_role.app.name]
}
`;
  const group = (body: string) => `resource "aws_security_group" "NAME" {
${body}
  name   = "NAME"
  vpc_id = aws_vpc.main.id
}

output "NAME" {
  value = aws_security_group.NAME.id
}
`;
  const ingress = (cidrBlocks: string, protocol = "tcp") => `  ingress {
    cidr_blocks = [${cidrBlocks}]
    protocol    = "${protocol}"
    from_port   = 443
    to_port     = 443
  }`;
  const separateRule = (cidr: string) => `resource "aws_vpc_security_group_ingress_rule" "NAME" {
  security_group_id = aws_security_group.NAME.id
  cidr_ipv4         = ${cidr}
  ip_protocol       = "tcp"
  from_port         = 22
  to_port           = 22
}
`;
  const sshRule = "`protocol=tcp from_port=22 to_port=22 cidr_blocks=10.9.0.0/16`.";
  const exclusive = `resource "aws_iam_role_policy_attachments_exclusive" "NAME" {
  role_name   = aws_iam_role.NAME.name
  policy_arns = []
}
`;
  const role = `resource "aws_iam_role" "NAME" {
  name               = "NAME"
  assume_role_policy = local.trust
}
`;

  testCases("unmanaged entries on aws", startMoto, shared, buildDrift, [
    {
      behavior: "blocks a destroy that detaches another role",
      source: `${policy}«${attachment}|»`,
      drift: "attach_policy on-call NAME",
      expected: { severity: "error", message: "1 role that its source does not declare: `on-call`.", introduced: true },
    },
    { behavior: "passes a destroy that detaches only declared roles", source: `${policy}«${attachment}|»` },
    {
      behavior: "blocks a destroy of the attachment and its policy, which another role uses",
      source: `«${policy}${attachment}|»`,
      drift: "attach_policy on-call NAME",
      expected: { severity: "error", message: "`on-call`" },
    },
    {
      behavior: "blocks a replacement that detaches another role",
      source: attachment.replace(`= "NAME"`, `= "«old|new»"`) + policy,
      drift: "attach_policy on-call NAME",
      expected: { severity: "error", message: "`on-call`", line: 2 },
    },
    {
      behavior: "passes a pull request that adopts the other role",
      source: attachment.replace("app.name]", `app.name«|, "on-call"»]`) + policy,
      drift: "attach_policy on-call NAME",
    },
    {
      behavior: "warns of a new attachment of an existing policy",
      source: `«|${attachment}»${policy}`,
      expected: { severity: "warning", message: "cannot show the existing entries", line: 1 },
    },
    { behavior: "passes a new attachment of a new policy", source: `«|${attachment}${policy}»` },
    {
      behavior: "blocks an edit of inline rules that removes a manual rule",
      source: group(ingress(`"10.1.0.0/16"«|, "10.2.0.0/16"»`)),
      drift: "allow_ssh NAME",
      expected: { severity: "error", message: `1 ingress rule that its source does not declare: ${sshRule}`, line: 3 },
    },
    {
      behavior: "warns if the pull request edits only the tags of that group",
      source: group(`  tags = { Team = "«a|b»" }\n${ingress(`"10.1.0.0/16"`)}`),
      drift: "allow_ssh NAME",
      expected: { severity: "warning", message: sshRule, line: 1, introduced: false, inBase: true },
    },
    {
      behavior: "passes the removal of a declared rule whose protocol the provider normalizes",
      source: group(ingress(`"10.1.0.0/16"«, "10.2.0.0/16"|»`, "6")),
    },
    {
      behavior: "passes a tag change of a group without inline rules",
      source: group(`  tags = { Team = "«a|b»" }`) + separateRule(`"10.3.0.0/16"`),
      drift: "allow_ssh NAME",
    },
    {
      behavior: "blocks a first inline rule that removes the rule of a separate resource",
      source: group(`«|${ingress(`"10.1.0.0/16"`)}»`) + separateRule(`"10.9.0.0/16"`),
      expected: { severity: "error", message: sshRule },
    },
    {
      behavior: "passes a first inline rule if the separate resource is removed too",
      source: `${group(`«|${ingress(`"10.1.0.0/16"`)}»`)}«${separateRule(`"10.9.0.0/16"`)}|»`,
    },
    {
      behavior: "hides an entry that a separate resource takes from a sensitive value",
      source: group(`«|${ingress(`"10.1.0.0/16"`)}»`) + separateRule(`sensitive("10.9.0.0/16")`),
      expected: { severity: "error", message: "1 ingress rule that its source does not declare (values hidden)." },
    },
    {
      behavior: "passes the destroy of a whole group",
      source: `«${group(ingress(`"10.1.0.0/16"`))}|»`,
      drift: "allow_ssh NAME",
    },
    {
      behavior: "passes a list under ignore_changes",
      source: group(
        `  tags = { Team = "«a|b»" }\n${ingress(`"10.1.0.0/16"`)}\n  lifecycle {\n    ignore_changes = [ingress]\n  }`,
      ),
      drift: "allow_ssh NAME",
    },
    {
      behavior: "blocks an empty route list that removes the route of a separate resource",
      source: `resource "aws_route_table" "NAME" {
  vpc_id = aws_vpc.main.id«|\n  route  = []»
}

resource "aws_route" "NAME" {
  route_table_id         = aws_route_table.NAME.id
  destination_cidr_block = "0.0.0.0/0"
  gateway_id             = aws_internet_gateway.main.id
}
`,
      expected: { severity: "error", message: "1 route that its source does not declare: `0.0.0.0/0`.", line: 3 },
    },
    {
      behavior: "passes the destroy of an exclusive resource, which detaches nothing",
      source: `${role}${policy}«${exclusive}|»`,
      drift: "attach_policy NAME NAME",
    },
    {
      behavior: "warns of a new exclusive resource for an existing role",
      source: `${role}«|${exclusive}»`,
      expected: { severity: "warning", message: "complete `policy_arns`" },
    },
    { behavior: "passes a new exclusive resource for a new role", source: `«|${role}${exclusive}»` },
    {
      behavior: "warns of adopting the default security group of an existing VPC",
      source: `«|resource "aws_default_security_group" "NAME" {\n  vpc_id = aws_vpc.main.id\n}»\n`,
      expected: { severity: "warning", message: "complete `ingress` and `egress`" },
    },
    {
      behavior: "passes adopting the default security group of a new VPC",
      source: `«|resource "aws_vpc" "NAME" {\n  cidr_block = "10.1.0.0/16"\n}\nresource "aws_default_security_group" "NAME" {\n  vpc_id = aws_vpc.NAME.id\n}»\n`,
    },
  ]);
});

describe("google", () => {
  const shared = `${requireProvider("google", "7.33.0")}
provider "google" {
  batching {
    enable_batching = false
  }
}

resource "google_project_service" "secrets" {
  service = "secretmanager.googleapis.com"
}
`;
  // Members that are granted with `before_refresh` are in the stored state.
  const buildDrift = (scripts: string) => `
set_members() { curl -sf -o /dev/null --noproxy '*' -H "authorization: Bearer $GOOGLE_OAUTH_ACCESS_TOKEN" "\${GOOGLE_SECRET_MANAGER_CUSTOM_ENDPOINT}projects/shop-main/secrets/$1:setIamPolicy" -d '{"policy":{"bindings":[{"role":"roles/viewer","members":["user:a@example.com","'"$2"'"]}]}}'; }
run_scripts() {
${scripts}
}
before_refresh() { set_members "$@"; }; after_refresh() { :; }
run_scripts
git checkout -q main
terraform apply -refresh-only -auto-approve
git checkout -q pr
before_refresh() { :; }; after_refresh() { set_members "$@"; }
run_scripts`;

  const secret = `resource "google_secret_manager_secret" "NAME" {
  secret_id  = "NAME"
  depends_on = [google_project_service.secrets]
  replication {
    auto {}
  }
}
`;
  const binding = (
    members = `["user:a@example.com"]`,
    name = "NAME",
    role = "viewer",
  ) => `resource "google_secret_manager_secret_iam_binding" "${name}" {
  members   = ${members}
  role      = "roles/${role}"
  secret_id = google_secret_manager_secret.NAME.secret_id
}
`;
  const iamPolicy = (members: string) => `data "google_iam_policy" "NAME" {
  binding {
    members = ${members}
    role    = "roles/viewer"
  }
}

resource "google_secret_manager_secret_iam_policy" "NAME" {
  secret_id   = google_secret_manager_secret.NAME.secret_id
  policy_data = data.google_iam_policy.NAME.policy_data
}
`;
  const addMember = `["user:a@example.com"«|, "user:b@example.com"»]`;
  const removeMember = `["user:a@example.com"«, "user:b@example.com"|»]`;
  const grant = "after_refresh NAME group:on-call@example.com";
  const refreshedGrant = "before_refresh NAME group:on-call@example.com";
  const onCall = "1 member that its source does not declare: `group:on-call@example.com`.";

  testCases("unmanaged entries on google", startGoogle, shared, buildDrift, [
    {
      behavior: "blocks an edit of a binding that removes another member",
      source: binding(addMember) + secret,
      drift: grant,
      expected: { severity: "error", message: onCall, line: 2 },
    },
    { behavior: "passes the removal of a declared member", source: binding(removeMember) + secret },
    {
      behavior: "warns of a member that any apply would remove",
      source: binding() + secret,
      drift: grant,
      expected: { severity: "warning", message: onCall, line: 1, inBase: true },
    },
    {
      behavior: "passes the removal of a deleted principal",
      source: binding(addMember) + secret,
      drift: "after_refresh NAME deleted:user:former@example.com?uid=1",
    },
    {
      behavior: "blocks a destroy if a refresh has stored the other member",
      source: `${secret}«${binding()}|»`,
      drift: refreshedGrant,
      expected: { severity: "error", message: onCall },
    },
    {
      behavior: "warns if the state has the member, as it would after an unapplied removal",
      source: binding(addMember) + secret,
      drift: refreshedGrant,
      expected: { severity: "warning", message: "an earlier revision may have declared" },
    },
    {
      behavior: "reports only the removal if a binding gets another role",
      source: binding(undefined, undefined, "«viewer|editor»") + secret,
      drift: grant,
      expected: { severity: "error", message: onCall, line: 3 },
    },
    { behavior: "passes a renamed binding without other members", source: binding(undefined, "«old_|»NAME") + secret },
    {
      behavior: "passes a binding that is destroyed with its secret",
      source: `«${binding()}${secret}|»`,
      drift: grant,
    },
    {
      behavior: "hides the members if the base has a sensitive list",
      source: `${secret}«${binding(`sensitive(["user:a@example.com"])`)}|»`,
      drift: grant,
      expected: { severity: "error", message: "1 member that its source does not declare (values hidden)." },
    },
    {
      behavior: "blocks an edit of a policy document that removes another member",
      source: iamPolicy(addMember) + secret,
      drift: grant,
      expected: { severity: "error", message: "`role=roles/viewer members=group:on-call@example.com`", line: 3 },
    },
    { behavior: "passes the removal of a member from a policy document", source: iamPolicy(removeMember) + secret },
    {
      behavior: "warns of a new binding on an existing project",
      source: `«|resource "google_project_iam_binding" "NAME" {\n  project = "shop-main"\n  role    = "roles/viewer"\n  members = []\n}»\n`,
      expected: { severity: "warning", message: "complete `members`" },
    },
    { behavior: "passes a new binding on a new secret", source: `«|${binding()}${secret}»` },
  ]);
});

describe("vault", () => {
  const buildDrift = (scripts: string) => `
set_policies() { curl -sf -o /dev/null --noproxy '*' -H "x-vault-token: $VAULT_TOKEN" "$VAULT_ADDR/v1/identity/group/name/$1" -d '{"policies":["app","on-call"]}'; }
${scripts}`;
  const group = `resource "vault_identity_group" "NAME" {
  name              = "NAME"
  external_policies = true
}
`;
  const policies = (exclusive: string, names = `"app"`) => `resource "vault_identity_group_policies" "NAME" {
  exclusive = ${exclusive}
  policies  = [${names}]
  group_id  = vault_identity_group.NAME.id
}
`;

  testCases("unmanaged entries on vault", startVault, requireProvider("vault", "5.9.0"), buildDrift, [
    {
      behavior: "blocks an edit of exclusive policies that removes another policy",
      source: policies("true", `"app"«|, "audit"»`) + group,
      drift: "set_policies NAME",
      expected: { severity: "error", message: "`on-call`", line: 3 },
    },
    {
      behavior: "passes the same edit of non-exclusive policies",
      source: policies("false", `"app"«|, "audit"»`) + group,
      drift: "set_policies NAME",
    },
    {
      behavior: "warns if a resource becomes exclusive",
      source: policies("«false|true»") + group,
      expected: { severity: "warning", message: "complete `policies`", line: 2 },
    },
    { behavior: "passes a new non-exclusive resource", source: `${group}«|${policies("false")}»` },
  ]);
});

test.each([
  ["kubernetes_config_map_v1_data", { data: { mapRoles: "- rolearn: nodes\n  username: node\n" } }, ["nodes"]],
  ["kubernetes_config_map_v1", { data: { mapRoles: "[invalid" } }, []],
  ["google_compute_project_metadata", { metadata: { "ssh-keys": "a value that is never shown" } }, ["ssh-keys"]],
  ["aws_iam_role", { inline_policy: [{ name: "", policy: "" }] }, []],
  ["aws_security_group", { egress: [{ protocol: "-1", from_port: 0, self: true }] }, ["protocol=-1 self=true"]],
])("extracts the entries of %s from %j", (type, attributes, expected) => {
  const entries = findListOwner(type)?.lists.flatMap((list) => [...extractEntries(list, attributes).values()]);
  expect(entries?.map(({ label }) => label)).toEqual(expected);
});
