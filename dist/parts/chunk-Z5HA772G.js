import { createRequire as requireFrom } from "node:module";
const require = requireFrom(import.meta.url);
var loadRuleNames=async()=>(await import("./rules-B3WIJHVL.js")).RULE_NAMES;export{loadRuleNames};
