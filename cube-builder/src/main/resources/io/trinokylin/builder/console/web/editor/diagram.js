// The star or snowflake. Joins are drawn between columns, which are picked as dimensions and measures in place.
import { afterDrawing, html, nothing, redraw, svg } from '../view.js';
import { lastName, quote } from './tables.js';

const NUMERIC = /^(tinyint|smallint|integer|bigint|real|double|decimal)/;

export function createDiagram(file, tables) {
  let held = null;
  let pointer = null;

  function join(one, other) {
    const all = tables.all();
    const [first, second] = [one, other].map((end) => ({ end, table: all.find(({ alias }) => alias === end.alias) })).sort((left, right) => left.table.join - right.table.join);
    const loose = ({ table }) => table.join >= 0 && !table.condition;
    const [parent, child] = loose(first) && !loose(second) ? [second, first] : [first, second];
    const term = [parent, child].map(({ end }) => `${quote(end.alias)}.${quote(end.name)}`).join(' = ');
    file.set(['joins', child.table.join, 'condition'], child.table.condition ? `${child.table.condition} AND ${term}` : term);
    if (child === first) {
      // A lookup must come after the table that it hangs from.
      file.append(['joins'], file.get(['joins', child.table.join]));
      file.removeAt(['joins'], child.table.join);
    }
  }

  /** A join is drawn by dragging from one column to another, or by choosing one and then the other. */
  function touch(end, pressing) {
    if (held && held.alias !== end.alias) {
      join(held, end);
      held = null;
    } else if (pressing) {
      held = held?.name === end.name ? null : end;
      pointer = null;
    }
    redraw();
  }

  function column(table, { name, type }, cube, keyed) {
    const end = { alias: table.alias, name };
    const is = (text) => /^[^\s(]+$/.test(text) && tables.resolve(text).alias === table.alias && tables.resolve(text).name === name;
    const listed = file.list([...cube, 'dimensions']).findIndex((item) => is(item.expression ?? item.name ?? item));
    const measures = Object.values(file.get([...cube, 'measures']) || {}).map((measure) => String(measure.expression ?? measure));
    const measured = measures.some((sql) => sql.split(/[\s(),*+/-]+/).some(is));
    const numeric = NUMERIC.test(type);
    const toggle = () => (listed < 0 ? file.append([...cube, 'dimensions'], tables.name(table.alias, name)) : file.removeAt([...cube, 'dimensions'], listed));
    const measure = () =>
      file.set([...cube, 'measures', `${numeric ? 'sum' : 'distinct'}_${name}`], `${numeric ? 'sum(' : 'count(DISTINCT '}${tables.name(table.alias, name, quote)})`);
    return html`<li data-column="${table.alias}.${name}" class=${keyed.has(`${table.alias}.${name}`) ? 'key' : ''}>
      <button
        class="name"
        title="${type}. Drag to a column of another table to join them."
        aria-pressed=${held?.alias === table.alias && held.name === name}
        @pointerdown=${() => touch(end, true)}
        @pointerup=${() => touch(end, false)}
        @click=${(event) => event.detail === 0 && touch(end, true)}
      >${name}</button>
      <button class="pick dimension" title="Dimension" aria-label="Dimension ${name}" aria-pressed=${listed >= 0} @click=${toggle}>D</button>
      <button class="pick measure" title=${numeric ? 'Add its sum' : 'Add its distinct count'} aria-label="Measure ${name}" aria-pressed=${measured} @click=${measure}>M</button>
    </li>`;
  }

  /** The fact table is in the middle. Its lookups take turns on either side, and theirs go further out. */
  function place(all) {
    const places = new Map();
    let branches = 0;
    for (const table of all) {
      const parent = places.get(tables.keys(table)[0]?.[0].alias) ?? 0;
      places.set(table.alias, table.join < 0 ? 0 : parent ? parent + Math.sign(parent) : branches++ % 2 ? -1 : 1);
    }
    return [...Map.groupBy(all, ({ alias }) => places.get(alias))].sort(([left], [right]) => left - right).map(([, stack]) => stack);
  }

  function drawLines() {
    const canvas = document.querySelector('.diagram .canvas');
    const origin = canvas.getBoundingClientRect();
    const box = (id) => canvas.querySelector(`[data-column="${CSS.escape(id)}"]`)?.getBoundingClientRect();
    for (const line of canvas.querySelectorAll('path')) {
      const [left, right] = [box(line.dataset.from), line.dataset.to ? box(line.dataset.to) : pointer].sort((one, other) => one?.left - other?.left);
      const y = ({ top, height }) => top + height / 2 - origin.top;
      const [start, end] = [left?.right - origin.left, right?.left - origin.left];
      const middle = (start + end) / 2;
      line.setAttribute('d', left && right ? `M${start} ${y(left)} C${middle} ${y(left)} ${middle} ${y(right)} ${end} ${y(right)}` : '');
    }
  }

  function follow({ clientX, clientY }) {
    pointer = new DOMRect(clientX, clientY, 0, 0);
    held && drawLines();
  }

  function addTable(name) {
    if (!file.values.fact) {
      return file.set(['fact'], name);
    }
    const taken = (alias) => tables.all().some((table) => table.alias === alias);
    let alias = lastName(name);
    for (let number = 2; taken(alias); number++) {
      alias = `${lastName(name)}_${number}`;
    }
    file.append(['joins'], alias === lastName(name) ? { table: name } : { table: name, alias });
  }

  function draw(cube) {
    const all = tables.all();
    const lines = all.flatMap((table) => tables.keys(table)).map((ends) => ends.map(({ alias, name }) => `${alias}.${name}`));
    const keyed = new Set(lines.flat());
    const remove = (table) => (table.join < 0 ? file.set(['fact'], '') : file.removeAt(['joins'], table.join));
    afterDrawing(drawLines);
    return html`<div class="diagram" @pointermove=${follow}>
      <div class="canvas">
        <svg>
          ${lines.map(([from, to]) => svg`<path data-from=${from} data-to=${to} />`)}
          ${held ? svg`<path class="loose" data-from="${held.alias}.${held.name}" />` : nothing}
        </svg>
        ${all.length ? nothing : html`<p>Add the fact table first, then its lookups.</p>`}
        ${place(all).map(
          (stack) =>
            html`<div class="stack">
              ${stack.map(
                (table) =>
                  html`<div class="table ${table.join < 0 ? 'fact' : ''}">
                    <header title=${table.table}>
                      <b>${table.alias}</b><span>${table.join < 0 ? 'fact' : table.condition ? (table.type ?? 'inner') : 'not joined'}</span>
                      <button class="remove" aria-label="Remove ${table.alias}" @click=${() => remove(table)}>×</button>
                    </header>
                    ${table.columns.show((columns) => html`<ul>${columns.map((one) => column(table, one, cube, keyed))}</ul>`)}
                  </div>`,
              )}
            </div>`,
        )}
      </div>
    </div>`;
  }

  return { draw, addTable };
}
