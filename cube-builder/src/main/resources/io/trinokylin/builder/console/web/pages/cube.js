// One cube: its segments, its cuboids, and the jobs that change them.
import { api, link, may, path } from '../client.js';
import { action, ask, tell } from '../overlays.js';
import { html, nothing, redraw, remote } from '../view.js';
import { badge, bytes, count, heading, meter, range, stat, table, total } from '../widgets.js';
import { isActive } from './jobs.js';
import { lattice } from './lattice.js';
import { describe, stretches, timeline } from './timeline.js';

const MOST_LISTED = 200;

const JOBS = {
  Build: 'Builds what is missing or stale.',
  Refresh: 'Reads the source again and replaces the segments, changed or not.',
  Merge: 'Makes adjacent segments one. They cannot be split again.',
  Purge: 'Deletes the segments. Their queries read Hive until they are built again.',
};

export function cubePage(name) {
  const url = path`cubes/${name}`;
  const detail = remote(() => api('GET', url));
  const stale = remote(() => api('GET', `${url}/stale`));
  const running = remote(async () => {
    const job = (await api('GET', 'jobs')).find((one) => one.cube === name && isActive(one)) ?? null;
    if (running.value && !job) {
      detail.reload();
      stale.reload();
    }
    return job;
  });
  running.poll(1500);
  let chosen = null;

  async function submit(order) {
    const [job] = await api('POST', `${url}/jobs`, Object.fromEntries(Object.entries(order).filter(([, value]) => value)));
    job ? (location.hash = link(path`jobs/${job.id}`)) : tell('There is nothing to do.');
  }

  const start = action(async (verb, stretch) => {
    const field = (label, key, hint, value) => html`<label>${label}<input name=${key} placeholder=${hint} .value=${value ?? ''} /></label>`;
    const body = html`<p>${JOBS[verb]}</p>
      <div class="fields">
        ${field('From', 'from', 'the start', stretch?.from)} ${field('To, not included', 'to', 'the end', stretch?.to)}
        ${verb === 'Build' ? field('Segment size', 'segment_size', 'such as month') : nothing}
      </div>`;
    const values = await ask(`${verb} ${name}?`, body, verb, { danger: verb === 'Purge' });
    if (values) {
      await submit({ action: verb.toUpperCase(), ...values });
    }
  });

  const changeCuboid = action(async (cuboid, { from, to }, built) => {
    const warning = html`<p>Queries that need ${cuboid.dimensions} there will use a larger cuboid, or read Hive.</p>`;
    if (!built || (await ask(`Delete this cuboid from ${range({ from, to }, 'all segments')}?`, warning, 'Delete', { danger: true }))) {
      await submit({ action: built ? 'PURGE' : 'BUILD', from, to, cuboids: [cuboid.id] });
    }
  });

  const setOnline = action(async (online) => {
    if (online || (await ask(`Take ${name} offline?`, html`<p>Its queries will read Hive.</p>`, 'Take offline', { danger: true }))) {
      await api('PUT', `${url}/state`, { online }).then(detail.reload);
    }
  });

  function cuboidTable({ cuboids, built }, stretch) {
    const has = (cuboid) => (stretch ? (built[stretch.id]?.includes(cuboid.id) ?? false) : cuboid.segments > 0);
    const busiest = Math.max(1, ...cuboids.map((cuboid) => cuboid.queries));
    return table(
      cuboids.toSorted((left, right) => right.queries - left.queries || right.bytes - left.bytes).slice(0, MOST_LISTED),
      ['Dimensions', (cuboid) => html`${cuboid.dimensions || 'Totals'} ${cuboid.kind === 'aggregate' ? nothing : badge(cuboid.kind)}`],
      ['Segments', (cuboid) => count(cuboid.segments), 'number'],
      ['Rows', (cuboid) => count(cuboid.rows), 'number'],
      ['Size', (cuboid) => bytes(cuboid.bytes), 'number'],
      ['Queries', (cuboid) => html`${count(cuboid.queries)} ${meter(cuboid.queries / busiest)}`, 'number'],
      [
        may('OPERATION') ? (stretch?.from ? 'In this range' : 'In all segments') : '',
        (cuboid) =>
          may('OPERATION')
            ? html`<button class="link ${has(cuboid) ? 'danger' : ''}" @click=${() => changeCuboid(cuboid, stretch ?? {}, has(cuboid))}>
                ${has(cuboid) ? 'Delete' : 'Build'}
              </button>`
            : nothing,
        'number',
      ],
    );
  }

  function page(found) {
    const { cube } = found;
    const all = stretches(found.segments, stale.value);
    const stretch = all.find(({ from, to }) => from === chosen?.from && to === chosen?.to && chosen);
    const select = (one) => {
      chosen = one === stretch ? null : one;
      redraw();
    };
    return html`${heading(
        html`${cube.name} ${badge(cube.state)}`,
        `A cube of model ${cube.model}.`,
        may('MANAGEMENT')
          ? html`<a class="button" href=${link(path`edit/${cube.model}`)}>Edit model</a>
              <button @click=${() => setOnline(!found.online)}>${found.online ? 'Take offline' : 'Bring online'}</button>`
          : nothing,
      )}
      ${running.value
        ? html`<p class="notice"><a href=${link(path`jobs/${running.value.id}`)}>Job ${running.value.id}</a> is at work on this cube: ${running.value.percent}%.</p>`
        : nothing}
      <div class="stats">
        ${stat('source rows', count(cube.source_rows))} ${stat('stored', bytes(cube.bytes))} ${stat('segments', count(cube.segments))}
        ${stat('cuboids', count(cube.cuboids))} ${stat('reads in the query log', count(total(found.cuboids, (one) => one.queries)))}
      </div>
      <section class="card">
        <header>
          <div>
            <h2>Segments</h2>
            <p>${stretch ? `${range(stretch, 'Undated rows')}: ${describe(stretch)}` : 'Choose a segment to act on it alone.'}</p>
          </div>
          <div class="row">
            ${Object.keys(may('OPERATION') ? JOBS : {}).map(
              (verb) => html`<button class=${{ Build: 'primary', Purge: 'danger' }[verb] ?? ''} @click=${() => start(verb, stretch)}>${verb}</button>`,
            )}
          </div>
        </header>
        ${all.length ? timeline(all, stretch, select) : nothing} ${stale.show(() => nothing, 'Comparing with the source')}
      </section>
      <section class="card"><h2>Cuboids</h2>${lattice(found.cuboids)} ${cuboidTable(found, stretch)}</section>
      <section class="card">
        <h2>Dimensions and measures</h2>
        ${table(
          found.columns,
          ['Name', (column) => column.display_name || column.name, 'lead'],
          ['Kind', (column) => column.kind],
          ['Definition', (column) => html`<code>${column.definition.replaceAll(/"(\w+\.\w+)"/g, '$1')}</code>`],
          ['Note', (column) => column.note],
        )}
      </section>`;
  }

  return () => detail.show(page);
}
