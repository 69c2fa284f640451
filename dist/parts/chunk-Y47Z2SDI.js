import { createRequire as requireFrom } from "node:module";
const require = requireFrom(import.meta.url);
import{GitError}from"./chunk-TTKZXNTU.js";import{Refusal}from"./chunk-2LISFHXC.js";import{code}from"./chunk-TQHATVHI.js";function describeFailure(error){return error instanceof Refusal?error.message:error instanceof GitError?`git failed: ${code(error.message)}.`:error instanceof Error&&"syscall"in error?`The system refused a step: ${code(error.message)}.`:`plangate has a fault: ${code(String(error))}. Please report it.`}export{describeFailure};
