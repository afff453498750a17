// Small parts that several pages use.
import { html, nothing } from './view.js';

export const count = (number) => number?.toLocaleString('en') ?? '';

export const compact = (number) => number.toLocaleString('en', { notation: 'compact' });

export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? '' : 's'}`;

export const total = (items, value) => items.reduce((sum, item) => sum + value(item), 0);

export function bytes(number) {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, number)) / 3));
  return `${Number((number / 1000 ** power).toPrecision(3))} ${['B', 'kB', 'MB', 'GB', 'TB'][power]}`;
}

export function duration(millis) {
  if (millis == null) {
    return '–';
  }
  const [size, unit] = millis < 1000 ? [1, 'ms'] : millis < 120_000 ? [1000, 's'] : [60_000, 'min'];
  return `${Number((millis / size).toPrecision(3))} ${unit}`;
}

export const time = (iso) => new Date(iso).toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'short' });

export const range = ({ from, to }, whole = 'all') => (from || to ? `${from ?? 'the start'} to ${to ?? 'the end'}` : whole);

export const badge = (state) => html`<span class="badge ${state.toLowerCase()}">${state.toLowerCase()}</span>`;

export const meter = (share) => html`<span class="meter"><span .style=${`width: ${100 * share}%`}></span></span>`;

export const stat = (label, value) => html`<div class="stat"><b>${value}</b><span>${label}</span></div>`;

export const heading = (title, subtitle, actions = nothing) =>
  html`<header class="heading">
    <div><h1>${title}</h1><p>${subtitle}</p></div>
    <div class="row">${actions}</div>
  </header>`;

export const empty = (title, text, action = nothing) =>
  html`<div class="empty"><img src="logo.svg" alt="" /><h2>${title}</h2><p>${text}</p>${action}</div>`;

/** Draws a table. A column is its title, its cell of an item, and optionally a class. */
export const table = (items, ...columns) =>
  html`<table>
    <thead><tr>${columns.map(([title, , kind]) => html`<th class=${kind ?? ''}>${title}</th>`)}</tr></thead>
    <tbody>
      ${items.map((item) => html`<tr>${columns.map(([, cell, kind]) => html`<td class=${kind ?? ''}>${cell(item)}</td>`)}</tr>`)}
    </tbody>
  </table>`;

/** Makes a handler for a form's submit event that takes the form's values. */
export const submitted = (handle) => (event) => {
  event.preventDefault();
  handle(Object.fromEntries(new FormData(event.target)), event.target);
};
