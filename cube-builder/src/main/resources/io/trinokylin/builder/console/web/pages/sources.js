// The catalog's tables, and what is in their columns.
import { api, path } from '../client.js';
import { html, nothing, redraw, remote } from '../view.js';
import { count, empty, heading, meter, plural, table } from '../widgets.js';

const MOST_LISTED = 500;

/** Returns a table's name as a model file spells it. */
export const spell = ({ schema, name }) =>
  [schema, name].map((part) => (/^\w+$/.test(part) ? part : `"${part.replaceAll('"', '""')}"`)).join('.');

export function sourcesPage() {
  const tables = remote(() => api('GET', 'tables'));
  let filter = '';
  let chosen = null;
  let profile = null;

  function choose(name) {
    chosen = name;
    profile = remote(() => api('GET', path`tables/profile?table=${name}`));
  }

  function search(event) {
    filter = event.target.value.toLowerCase();
    redraw();
  }

  const columns = (found) =>
    html`<p>${plural(found[0].rows, 'row')}. Distinct values and NULLs are estimated from a sample.</p>
      ${table(
        found,
        ['Column', (column) => html`${column.name} ${column.partition_key ? html`<span class="badge">partition</span>` : nothing}`, 'lead'],
        ['Type', (column) => html`<code>${column.type}</code>`],
        ['Distinct', (column) => count(column.distinct), 'number'],
        ['', (column) => meter(Math.log1p(column.distinct) / Math.log1p(column.rows || 1))],
        ['NULL', (column) => `${Number((100 * column.null_share).toFixed(1))}%`, 'number'],
      )}`;

  const list = (all) =>
    Object.entries(Object.groupBy(all.filter((one) => spell(one).includes(filter)).slice(0, MOST_LISTED), (one) => one.schema)).map(
      ([schema, found]) =>
        html`<h3>${schema}</h3>
          ${found.map(
            (one) =>
              html`<button class="item" aria-pressed=${spell(one) === chosen} @click=${() => choose(spell(one))}>
                ${one.name} ${one.kind === 'view' ? html`<span class="badge">view</span>` : nothing}
              </button>`,
          )}`,
    );

  return () =>
    html`${heading('Sources', 'Hive tables need no loading: a model can use any of these.')}
    ${tables.show((all) =>
      all.length
        ? html`<div class="split">
            <section class="card list">
              <input type="search" placeholder="Find a table" aria-label="Find a table" @input=${search} />${list(all)}
            </section>
            ${chosen
              ? html`<section class="card"><h2>${chosen}</h2>${profile.show(columns, 'Sampling the table')}</section>`
              : empty('Choose a table', 'See its columns, with their cardinalities and their shares of NULL.')}
          </div>`
        : empty('No tables', 'The catalog has no table that the builder may read.'),
    )}`;
}
