import { once } from "node:events";
import type { EnvironmentVariables } from "../../engine/process.ts";
import { type BackendSettings, textSetting } from "../../roots/backend-settings.ts";
import type { BackendGuard } from "./guard.ts";

const STORAGE_API = "https://storage.googleapis.com/storage/v1/";
const REFUSAL = JSON.stringify({ error: { code: 403, message: "A check writes nothing." } });

/** By the origin that each stands for. They keep no data, and do not keep the process alive. */
const readOnlyOrigins = new Map<string, Promise<string>>();

/** Sends each read on to an origin, by a redirect, so that the engine still uses its own credentials and proxy. */
async function serveReadsOf(origin: string): Promise<string> {
  // Slow to load, and only this backend needs it.
  const { createServer } = await import("node:http");
  const server = createServer((request, response) => {
    response.setHeader("connection", "close");
    request.resume().on("end", () => {
      if (request.method === "GET" || request.method === "HEAD")
        response.writeHead(307, { location: origin + (request.url ?? "") }).end();
      else response.writeHead(403, { "content-type": "application/json" }).end(REFUSAL);
    });
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const address = server.address();
  return `http://127.0.0.1:${typeof address === "object" && address ? address.port : 0}`;
}

async function readOnlyEndpoint(endpoint: string): Promise<string> {
  if (!URL.canParse(endpoint)) return endpoint;
  const { origin, pathname } = new URL(endpoint);
  const served = readOnlyOrigins.get(origin) ?? serveReadsOf(origin);
  readOnlyOrigins.set(origin, served);
  return (await served) + pathname;
}

function endpointIn(env: EnvironmentVariables): string {
  const emulator = env.STORAGE_EMULATOR_HOST?.replace(/^(?!\w+:\/\/)(?=.)/, "http://").replace(/\/$/, "");
  const given = [env.GOOGLE_BACKEND_STORAGE_CUSTOM_ENDPOINT, env.GOOGLE_STORAGE_CUSTOM_ENDPOINT];
  return given.find(Boolean) ?? (emulator ? `${emulator}/storage/v1/` : STORAGE_API);
}

/**
 * The gcs backend makes a state wherever it finds none, and no option or command keeps it from that. So it is given an
 * endpoint that refuses writes, with which any role is a read-only one. The variable also covers `terraform_remote_state`.
 */
export async function readOnlyGcs(settings: BackendSettings, env: EnvironmentVariables): Promise<BackendGuard> {
  // Another universe has endpoints of its own.
  if (settings.has("universe_domain") || env.GOOGLE_CLOUD_UNIVERSE_DOMAIN) return {};
  const configured = textSetting(settings, "storage_custom_endpoint");
  return {
    env: { GOOGLE_BACKEND_STORAGE_CUSTOM_ENDPOINT: await readOnlyEndpoint(endpointIn(env)) },
    settings: configured === undefined ? [] : [`storage_custom_endpoint=${await readOnlyEndpoint(configured)}`],
  };
}
