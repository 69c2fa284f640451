import { createRequire as requireFrom } from "node:module";
const require = requireFrom(import.meta.url);
import{createTrackedWorld,getBaseSuppliedVariables,separateTrackedInputs}from"./chunk-6THH5FY2.js";import"./chunk-JA3I4CSZ.js";import"./chunk-HSFC6DOU.js";import"./chunk-IZN3ZXHA.js";import"./chunk-US62RVIW.js";import"./chunk-PFQR2YDU.js";import"./chunk-KSLPJWWL.js";import"./chunk-LH55VRQT.js";import"./chunk-KSPC66LE.js";import"./chunk-BAKTX442.js";import"./chunk-XYS4RWSV.js";import"./chunk-Q556O4Y2.js";import"./chunk-YZUDTVEQ.js";
import"./chunk-PGLWJF2T.js";export{createTrackedWorld,getBaseSuppliedVariables,separateTrackedInputs};
