// GitHub's cache service on loopback, with the API that GitHub Enterprise Server has.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { afterAll } from "@jest/globals";

const closers: (() => void)[] = [];
afterAll(() => closers.splice(0).forEach((close) => close()));

export async function startCacheServer() {
  const entries: { key: string; archive: Buffer }[] = [];
  const server = createServer(async (request, response) => {
    const url = new URL(request.url ?? "", `http://${request.headers.host}`);
    const body = await buffer(request);
    const id = Number(url.pathname.split("/").at(-1));
    const reply = (answer: object) =>
      response.setHeader("content-type", "application/json").end(JSON.stringify(answer));

    if (url.pathname.endsWith("/cache")) {
      const found = entries.findIndex(({ key }) => key === url.searchParams.get("keys"));
      if (found < 0) response.writeHead(204).end();
      else reply({ cacheKey: entries[found].key, archiveLocation: `${url.origin}/archives/${found + 1}` });
    } else if (url.pathname.endsWith("/caches")) {
      reply({ cacheId: entries.push({ key: JSON.parse(body.toString()).key, archive: Buffer.alloc(0) }) });
    } else if (request.method === "GET") {
      response.end(entries[id - 1].archive);
    } else {
      if (request.method === "PATCH") entries[id - 1].archive = body;
      reply({});
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  closers.push(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  return { entries, env: { ACTIONS_CACHE_URL: url, ACTIONS_RUNTIME_TOKEN: "not-a-real-token" } };
}
