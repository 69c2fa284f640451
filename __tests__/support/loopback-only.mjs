// Runs a command in a network namespace that has nothing but one loopback port, which leads out through a Unix socket.
// usage: unshare --map-root-user --net node loopback-only.mjs PORT SOCKET COMMAND…
import { execFileSync, spawn } from "node:child_process";
import { connect, createServer } from "node:net";
import { pipeline } from "node:stream";

const [port, socket, command, ...args] = process.argv.slice(2);

execFileSync("ip", ["link", "set", "lo", "up"]);
createServer((client) => pipeline(client, connect(socket), client, () => {})).listen(Number(port), "127.0.0.1", () => {
  spawn(command, args, { stdio: "inherit" }).on("exit", (status) => process.exit(status ?? 1));
});
