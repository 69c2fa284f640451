// moto, an AWS emulator, behind a loopback proxy that counts requests and makes each as slow as a real one.
// The proxy has a thread of its own, as the main one waits for commands.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";

const DELAY_MS = 100;
const HOST = "127.0.0.1";

async function listen(server) {
  await once(server.listen(0, HOST), "listening");
  return server.address().port;
}

async function serveProxy({ motoPort, counter }) {
  const proxy = createServer(async (incoming, outgoing) => {
    Atomics.add(counter, 0, 1);
    await sleep(DELAY_MS);
    const { method, url: path, headers } = incoming;
    const forwarded = request({ host: HOST, port: motoPort, method, path, headers }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(forwarded.on("error", () => outgoing.destroy()));
  });
  parentPort.postMessage(await listen(proxy));
}

if (!isMainThread) await serveProxy(workerData);

const environmentFor = (port) => ({
  AWS_ENDPOINT_URL: `http://${HOST}:${port}`,
  AWS_REGION: "us-east-1",
  AWS_ACCESS_KEY_ID: "test",
  AWS_SECRET_ACCESS_KEY: "test",
  AWS_EC2_METADATA_DISABLED: "true",
});

/** `direct` and `slow` are environments for the AWS provider. Both servers end with the benchmark. */
export async function startSlowCloud(lab) {
  const portFinder = createServer();
  const motoPort = await listen(portFinder);
  await once(portFinder.close(), "close");
  const moto = spawn(join(lab, "pkgs/moto/bin/moto_server"), ["-H", HOST, "-p", `${motoPort}`], { stdio: "ignore" });
  await once(moto, "spawn");
  moto.unref();
  process.once("exit", () => moto.kill("SIGKILL"));
  while (!(await fetch(`http://${HOST}:${motoPort}/moto-api/`).catch(() => undefined))) {
    if (moto.exitCode !== null) throw new Error(`moto exited with ${moto.exitCode}. Run .ci/install-lab.`);
    await sleep(200);
  }

  const counter = new Int32Array(new SharedArrayBuffer(4));
  const proxy = new Worker(new URL(import.meta.url), { workerData: { motoPort, counter } });
  const [proxyPort] = await once(proxy, "message");
  proxy.unref();
  return {
    direct: environmentFor(motoPort),
    slow: environmentFor(proxyPort),
    requestsOf(work) {
      Atomics.store(counter, 0, 0);
      work();
      return Atomics.load(counter, 0);
    },
  };
}
