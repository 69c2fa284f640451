import { convert } from "../convert.ts";
import { ANY, BOOL, markSecret, NUMBER, STRING, type Type } from "../value.ts";
import { type Builtin, type Builtins, refuse, tolerant } from "./builtin.ts";

const conversion = (type: Type): Builtin => tolerant(type, ([value]) => convert(value ?? refuse(), type) ?? refuse());

export const CONVERSIONS: Builtins = {
  tostring: conversion(STRING),
  tonumber: conversion(NUMBER),
  tobool: conversion(BOOL),
  tolist: conversion({ kind: "list", element: ANY }),
  toset: conversion({ kind: "set", element: ANY }),
  tomap: conversion({ kind: "map", element: ANY }),
  sensitive: tolerant(ANY, ([value]) => markSecret(value ?? refuse())),
  // The mark stays. It also stands for values supplied from outside, and hiding too much costs little.
  nonsensitive: tolerant(ANY, ([value]) => value ?? refuse()),
};
