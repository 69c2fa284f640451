#!/usr/bin/env node
import { setFlagsFromString } from "node:v8";
import { runProgram } from "./cli/program.ts";
import { processTerminal } from "./cli/terminal.ts";

// A run lasts seconds, in which inlining costs the compiler more than it saves.
setFlagsFromString("--no-turbo-inlining");
// A scan makes many short-lived values. The young heap may as well reach its full size at once, and keep them all.
setFlagsFromString("--semi-space-growth-factor=16");
setFlagsFromString("--no-allocation-site-pretenuring");

// `process.exit` would cut off a report that a pipe has not taken yet.
process.exitCode = await runProgram(process.argv.slice(2), processTerminal());
