import { createRequire as requireFrom } from "node:module";
const require = requireFrom(import.meta.url);
import{plainText,proseToText}from"./chunk-CJ6BP5BF.js";function processTerminal(){let{stdout,stderr,env}=process;return stderr.on("error",()=>{}),stdout.on("error",error=>{error.code!=="EPIPE"&&(stderr.write(`plangate: the report could not be written: ${error.message}
`),process.once("exit",()=>process.exitCode=2))}),{cwd:process.cwd(),env,color:stdout.isTTY?stdout.hasColors():!["","0","false"].includes(env.FORCE_COLOR??""),out:text=>{stdout.write(text)},err:text=>{stderr.write(text)}}}function showProgress({err},line){err(`${plainText(line)}
`)}function complain({err},message){err(`plangate: ${proseToText(message)}
`)}export{processTerminal,showProgress,complain};
