import { createRequire as requireFrom } from "node:module";
const require = requireFrom(import.meta.url);
import{asSecrets,scrub}from"./chunk-MMEOVFJF.js";var TOKEN_NAME=/^(GITHUB|GH|GH_ENTERPRISE|GITHUB_ENTERPRISE|CI_JOB|GITLAB|TFE)_TOKEN$|^TF_TOKEN_|^ACTIONS_\w+_TOKEN$/,SHORTEST_REAL_TOKEN=8,tokensIn=env=>Object.entries(env).flatMap(([name,value])=>value&&TOKEN_NAME.test(name)?value:[]);function withoutTokens(env,tokens){let holds=(value,token)=>token.length<SHORTEST_REAL_TOKEN?value===token:value.includes(token);return Object.fromEntries(Object.entries(env).filter(([,value=""])=>!tokens.some(token=>holds(value,token))))}var hideTokens=(text,tokens)=>scrub(
text,asSecrets(tokens,"***"));export{tokensIn,withoutTokens,hideTokens};
