// Building elements, and numbers as text. Strings only ever become text nodes, never markup.
"use strict";

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat());
  return element;
}

const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const byId = (id) => document.getElementById(id);

// A user's word or group name, kept from reordering or crowding out its neighbours.
const named = (name) => html("bdi", { title: name }, name);
const figure = (label, value) => html("div", {}, html("dt", {}, label), html("dd", {}, value));

const whole = (number) => number.toLocaleString("en");
const raised = (power) => String(power).replace(/./g, (c) => (c === "-" ? "⁻" : "⁰¹²³⁴⁵⁶⁷⁸⁹"[c]));
const tenTo = (power) => (power >= -2 ? String(Number(`1e${power}`)) : `10${raised(power)}`);
const bitsText = (bits) => (bits >= 0.0005 ? bits.toFixed(bits < 0.0995 ? 3 : 2).replace(/^0/, "") : "≈0");

function pText(p) {
  return p >= 0.001 ? p.toPrecision(2) : `< ${tenTo(Math.max(Math.floor(Math.log10(p)) + 1, -99))}`;
}

// A value with just the digits that tell it from others along an axis of this span.
function tick(value, span) {
  const digits = Math.ceil(Math.log10(Math.abs(value) / span || 1)) + 2;
  return digits < 1 ? "0" : String(Number(value.toPrecision(Math.min(digits, 15)))).replace("-", "−");
}

// Shares from 0 to 1, from base64 bytes.
const shares = (packed) => Array.from(atob(packed), (byte) => byte.charCodeAt(0) / 255);
const chunks = (values, size) =>
  Array.from({ length: values.length / size }, (_, i) => values.slice(i * size, (i + 1) * size));
