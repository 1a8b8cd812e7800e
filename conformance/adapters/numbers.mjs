// JavaScript's numbers, behind the line protocol. They report no flags.
//
//     conformance run --adapter 'node numbers.mjs'

import { stdin, stdout } from "node:process";
import { createInterface } from "node:readline";

const view = new DataView(new ArrayBuffer(8));

/** @param {string} hex @returns {number} */
function decode(hex) {
  view.setBigUint64(0, BigInt(`0x${hex}`));
  return view.getFloat64(0);
}

/** The language has one NaN, and may store it as any. @param {number} value @returns {string} */
function f64(value) {
  view.setFloat64(0, value);
  return Number.isNaN(value) ? "7ff8000000000000" : view.getBigUint64(0).toString(16).padStart(16, "0");
}

/** @param {number} value @returns {string} */
function f32(value) {
  view.setFloat32(0, value);
  return Number.isNaN(value) ? "7fc00000" : view.getUint32(0).toString(16).padStart(8, "0");
}

/** Printing drops the sign of a zero. @param {number} value @returns {string} */
const lostSign = (value) => (Object.is(value, -0) ? "-" : "");

/**
 * The result for each head, from the words of the operands; or `undefined` if they are unsupported.
 * @type {Record<string, (a: string, b: string) => string | undefined>}
 */
const operations = {
  "add f64 ties_even": (a, b) => f64(decode(a) + decode(b)),
  "sub f64 ties_even": (a, b) => f64(decode(a) - decode(b)),
  "mul f64 ties_even": (a, b) => f64(decode(a) * decode(b)),
  "div f64 ties_even": (a, b) => f64(decode(a) / decode(b)),
  "sqrt f64 ties_even": (a) => f64(Math.sqrt(decode(a))),
  "truncated_remainder f64 ties_even": (a, b) => f64(decode(a) % decode(b)),
  "minimum f64 ties_even": (a, b) => f64(Math.min(decode(a), decode(b))),
  "maximum f64 ties_even": (a, b) => f64(Math.max(decode(a), decode(b))),
  "equal_quiet f64 ties_even": (a, b) => String(decode(a) === decode(b)),
  "less_quiet f64 ties_even": (a, b) => String(decode(a) < decode(b)),
  "round_to_integral f64 up": (a) => f64(Math.ceil(decode(a))),
  "round_to_integral f64 down": (a) => f64(Math.floor(decode(a))),
  "round_to_integral f64 zero": (a) => f64(Math.trunc(decode(a))),
  "to_f32 f64 ties_even": (a) => f32(Math.fround(decode(a))),
  "to_f64 u256 ties_even": (a) => f64(Number(BigInt(`0x${a}`))),
  "parse f64 ties_even": (text) => (/[xn]/i.test(text) || Number.isNaN(Number(text)) ? undefined : f64(Number(text))),
  "print f64 ties_even": (a) => lostSign(decode(a)) + String(decode(a)),
  "print_scientific f64 ties_away": (a, places) =>
    Number(places) >= 0 && Number(places) <= 100 ? lostSign(decode(a)) + decode(a).toExponential(Number(places)) : undefined,
};

let replies = "";
createInterface({ input: stdin }).on("line", (line) => {
  const [operation, format, behavior, a, b] = line.split(" ");
  if (operation === "sync") {
    stdout.write(`${replies}${line}\n`);
    replies = "";
  } else {
    const result = operations[`${operation} ${format} ${behavior}`]?.(a, b);
    replies += result === undefined ? "unsupported\n" : `${result} -\n`;
  }
});
