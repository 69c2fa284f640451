import { createRequire as requireFrom } from "node:module";
const require = requireFrom(import.meta.url);
import{escapeCodeUnit}from"./chunk-CJ6BP5BF.js";var UNESCAPED_CONTROLS=/[\x7f-\x9f\p{Bidi_Control}\p{Zl}\p{Zp}]/gu,printableJson=value=>`${JSON.stringify(value,void 0,2).replace(UNESCAPED_CONTROLS,escapeCodeUnit).replace(/#(?=#(?:vso)?\[)/gi,escapeCodeUnit)}
`,renderJson=report=>printableJson(report);export{printableJson,renderJson};
