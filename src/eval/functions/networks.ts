import { isIP } from "node:net";
import ipaddr from "ipaddr.js";
import { STRING, string, type Value } from "../value.ts";
import { asInteger, asText, type Builtins, computed, refuse, TEXTS, texts } from "./builtin.ts";

interface Network {
  readonly first: bigint;
  readonly prefix: number;
  /** Of an address: 32 or 128. */
  readonly bits: number;
}

const sizeOf = (hostBits: number): bigint => 1n << BigInt(hostBits);

/** Nothing for octets with leading zeros, which engines read differently. */
function asNetwork(value: Value | undefined): Network | undefined {
  const [, address = "", length] = /^([^/%]+)\/(\d+)$/.exec(asText(value)) ?? refuse();
  if (!isIP(address)) return /(^|\.)0\d/.test(address) ? undefined : refuse();
  const bytes = Buffer.from(ipaddr.parse(address).toByteArray());
  const [prefix, bits] = [Number(length), bytes.length * 8];
  if (prefix > bits) return refuse();
  const given = BigInt(`0x${bytes.toString("hex")}`);
  return { first: given - (given % sizeOf(bits - prefix)), prefix, bits };
}

function spell(address: bigint, { bits }: Network): string {
  const parsed = ipaddr.fromByteArray([...Buffer.from(address.toString(16).padStart(bits / 4, "0"), "hex")]);
  return parsed instanceof ipaddr.IPv6 ? parsed.toRFC5952String() : parsed.toString();
}

export const NETWORKS: Builtins = {
  cidrhost: computed(STRING, ([range, hostValue]) => {
    const [network, host] = [asNetwork(range), BigInt(asInteger(hostValue))];
    if (!network) return undefined;
    const size = sizeOf(network.bits - network.prefix);
    const offset = host < 0 ? size + host : host;
    return offset < 0 || offset >= size ? refuse() : string(spell(network.first + offset, network));
  }),

  cidrnetmask: computed(STRING, ([range]) => {
    const network = asNetwork(range);
    return network?.bits === 32 ? string(spell(sizeOf(32) - sizeOf(32 - network.prefix), network)) : undefined;
  }),

  cidrsubnet: computed(STRING, ([range, added, position]) => {
    const [network, newBits, index] = [asNetwork(range), asInteger(added), BigInt(asInteger(position))];
    if (!network || newBits < 0 || index < 0) return undefined;
    const prefix = network.prefix + newBits;
    if (prefix > network.bits || index >= sizeOf(newBits)) return refuse();
    return string(`${spell(network.first + index * sizeOf(network.bits - prefix), network)}/${prefix}`);
  }),

  cidrsubnets: computed(TEXTS, ([range, ...added]) => {
    const network = asNetwork(range);
    if (!network) return undefined;
    let next = network.first;
    const allot = (newBits: number): string => {
      const prefix = network.prefix + newBits;
      if (newBits < 1 || newBits > 32 || prefix > network.bits) return refuse();
      const size = sizeOf(network.bits - prefix);
      const first = ((next + size - 1n) / size) * size;
      next = first + size;
      if (next > network.first + sizeOf(network.bits - network.prefix)) return refuse();
      return `${spell(first, network)}/${prefix}`;
    };
    return texts(added.map(asInteger).map(allot));
  }),
};
