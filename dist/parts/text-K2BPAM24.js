import { createRequire as requireFrom } from "node:module";
const require = requireFrom(import.meta.url);
import{renderText}from"./chunk-AVLHZB3S.js";import"./chunk-SXE5PHVP.js";import"./chunk-OYCTR3SV.js";import"./chunk-CJ6BP5BF.js";import"./chunk-CMIJ6BXW.js";import"./chunk-FX5NZUV3.js";import"./chunk-R5X5JC7B.js";import"./chunk-PUT5NEKU.js";import"./chunk-US62RVIW.js";import"./chunk-PFQR2YDU.js";import"./chunk-MMEOVFJF.js";import"./chunk-AMIP7U37.js";import"./chunk-KSLPJWWL.js";import"./chunk-2LISFHXC.js";import"./chunk-LH55VRQT.js";
import"./chunk-FURGKLI7.js";import"./chunk-BAKTX442.js";import"./chunk-XYS4RWSV.js";import"./chunk-Q556O4Y2.js";import"./chunk-TQHATVHI.js";import"./chunk-YZUDTVEQ.js";import"./chunk-PGLWJF2T.js";export{renderText};
