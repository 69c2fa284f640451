// Backends on loopback, for real engines. Each notes every request that is not a read.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll } from "@jest/globals";
import { execa } from "execa";
import type { Report } from "../../src/report/report.ts";
import { CLI, LAB, type stage, temporaryFolder, writeFiles } from "./lab.ts";

type Answer = [status: number, body: unknown];
type Role = "reader" | "writer";

export const TOKEN = "not-a-real-token";

const closers: (() => void)[] = [];
afterAll(() => closers.splice(0).forEach((close) => close()));

async function serve(answer: (url: URL, request: IncomingMessage) => Answer) {
  const writes: string[] = [];
  const server = createServer(async (request, response) => {
    const url = new URL(request.url ?? "", `http://${request.headers.host}`);
    if (request.method !== "GET" && request.method !== "HEAD") writes.push(`${request.method} ${url.pathname}`);
    await text(request);
    const [status, body] = answer(url, request);
    response.writeHead(status, { "content-type": "application/json", "TFP-API-Version": "2.6" });
    response.end(typeof body === "string" ? body : JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  closers.push(() => server.close().closeAllConnections());
  return { origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, writes };
}

/** Runs `plangate check` without blocking this process, which has to answer the engine. */
export async function checkServed({ cwd, env, tool }: ReturnType<typeof stage>, ...args: string[]): Promise<Report> {
  const command = [CLI, "check", "--base", "main", "--tool", tool, "--format", "json", ...args];
  const { stdout, stderr } = await execa(process.execPath, command, { cwd, env, extendEnv: false, reject: false });
  if (stdout === "") throw new Error(`plangate printed no report:\n${stderr}`);
  return JSON.parse(stdout);
}

/** An `http` backend, by default one that has no state. */
export async function httpBackend(state = "") {
  const { origin, writes } = await serve((_, { method }) => [method === "GET" && !state ? 404 : 200, state]);
  const settings = ["address", "lock_address", "unlock_address"].map((name) => `    ${name} = "${origin}/state"\n`);
  return { writes, block: `terraform {\n  backend "http" {\n${settings.join("")}  }\n}\n` };
}

/** @param objects by name. One that is null is listed, and may not be read. */
export async function gcsBackend(role: Role, objects: Record<string, string | null> = {}) {
  const failure = (code: number): Answer => [code, { error: { code, message: "Refused by the test." } }];
  const { origin, writes } = await serve(({ pathname }, { method, headers }) => {
    if (headers.authorization !== `Bearer ${TOKEN}`) return failure(401);
    if (method !== "GET") return role === "writer" ? [200, { generation: "1" }] : failure(403);
    if (pathname === "/storage/v1/b/states/o") return [200, { items: Object.keys(objects).map((name) => ({ name })) }];
    const name = decodeURIComponent(pathname).replace(/^.*?\/states\/(o\/)?/, "");
    if (!objects[name]) return failure(name in objects ? 403 : 404);
    return [200, pathname.startsWith("/storage/") ? { name } : objects[name]];
  });
  // Another name for the same address: a client drops its credentials on a redirect to another host, unless it adds them anew.
  const endpoint = `${origin.replace("127.0.0.1", "localhost")}/storage/v1/`;
  const block = (more = `storage_custom_endpoint = "${endpoint}"`) =>
    `terraform {\n  backend "gcs" {\n    bucket = "states"\n    prefix = "app"\n    access_token = "${TOKEN}"\n    ${more}\n  }\n}\n`;
  return { writes, endpoint, block };
}

/** A cluster with no state, for a role that may only list secrets, or not even that. */
export async function kubernetesBackend(mayList: boolean) {
  const { origin, writes } = await serve(({ pathname }) => {
    const [, resource, name] = /\/namespaces\/default\/(\w+)(\/.*)?/.exec(pathname) ?? [];
    const status = { kind: "Status", apiVersion: "v1", status: "Failure" };
    if (resource === "secrets" && mayList) {
      if (name) return [404, { ...status, code: 404, reason: "NotFound" }];
      return [200, { kind: "SecretList", apiVersion: "v1", items: [] }];
    }
    const message = `${resource} is forbidden: User "ci" cannot get resource "${resource}" in the namespace "default"`;
    return [403, { ...status, code: 403, reason: "Forbidden", message }];
  });
  const folder = temporaryFolder();
  const config = {
    clusters: [{ name: "test", cluster: { server: origin } }],
    contexts: [{ name: "test", context: { cluster: "test" } }],
    "current-context": "test",
  };
  writeFiles(folder, { config: JSON.stringify(config) });
  const settings = `    secret_suffix = "app"\n    config_path = "${folder}/config"\n    token = "${TOKEN}"\n`;
  return { writes, block: `terraform {\n  backend "kubernetes" {\n${settings}  }\n}\n` };
}

/** HCP Terraform, for a token that may do anything. `modes` has each workspace's execution mode, and all have `state`. */
export async function hcpTerraform(modes: Record<string, string>, state: string) {
  const workspace = (name: string) => ({
    type: "workspaces",
    id: `ws-${name}`,
    attributes: {
      name,
      "execution-mode": modes[name],
      operations: modes[name] !== "local",
      "terraform-version": "latest",
      "tag-names": ["app"],
      permissions: { "can-queue-run": true },
    },
  });
  const { origin, writes } = await serve(({ origin: own, pathname }, { method }) => {
    const name = /\/organizations\/acme\/workspaces\/(.*)/.exec(pathname)?.[1];
    if (method !== "GET") return [422, {}];
    if (pathname.endsWith("/ping")) return [204, ""];
    if (pathname === "/state") return [200, state];
    if (pathname.endsWith("/entitlement-set"))
      return [200, { data: { type: "entitlement-sets", id: "org-acme", attributes: { operations: true } } }];
    if (pathname.endsWith("/acme/workspaces"))
      return [200, { data: Object.keys(modes).map(workspace), meta: { pagination: {} } }];
    if (pathname.endsWith("/current-state-version")) {
      const attributes = { "hosted-state-download-url": `${own}/state` };
      return [200, { data: { type: "state-versions", id: "sv-1", attributes } }];
    }
    return name !== undefined && name in modes ? [200, { data: workspace(name) }] : [404, {}];
  });
  const folder = temporaryFolder();
  const services = ["tfe.v2", "tfe.v2.1", "state.v2"].map((id) => `    "${id}" = "${origin}/api/v2/"\n`).join("");
  const host = `host "localhost" {\n  services = {\n${services}  }\n}\n`;
  writeFiles(folder, { "cli.tfrc": readFileSync(join(LAB, "packed.tfrc"), "utf8") + host });
  const block = (type: string, workspaces: string) =>
    `terraform {\n  ${type} {\n    hostname = "localhost"\n    organization = "acme"\n    token = "${TOKEN}"\n    workspaces {\n      ${workspaces}\n    }\n  }\n}\n`;
  return { writes, block, env: { TF_CLI_CONFIG_FILE: join(folder, "cli.tfrc") } };
}
