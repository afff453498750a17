// What the query log says, what to do about its misses, and a box that explains a query.
import { api, may } from '../client.js';
import { openDraft } from '../editor/editor.js';
import uPlot from '../lib/uplot/dist/uPlot.esm.js';
import { afterDrawing, html, nothing, remote } from '../view.js';
import { count, duration, empty, heading, stat, submitted, table } from '../widgets.js';

const HIT = '#0d8f82';
const MISS = '#d97706';

/** Draws lines over time. A line is its label, its colour and its value in a period. */
function chart(id, periods, format, highest, ...lines) {
  afterDrawing(() => {
    const element = document.getElementById(id);
    if (element.periods === periods && element.plot.width === element.clientWidth) {
      return;
    }
    element.plot?.destroy();
    element.periods = periods;
    const axis = { stroke: '#64748b', grid: { stroke: '#eef2f6' }, ticks: { show: false } };
    element.plot = new uPlot(
      {
        width: element.clientWidth,
        height: 190,
        legend: { live: false },
        scales: { x: { range: (_, min, max) => [min - 1, max + 1] }, y: { range: (_, __, max) => [0, highest ?? (max || 1) * 1.1] } },
        axes: [{ ...axis, space: 90 }, { ...axis, size: 64, values: (_, values) => values.map(format) }],
        series: [{}, ...lines.map(([label, stroke]) => ({ label, stroke, width: 2, spanGaps: true, points: { show: true, size: 5, fill: stroke } }))],
      },
      [periods.map((period) => period.start / 1000), ...lines.map(([, , value]) => periods.map((period) => value(period) ?? null))],
      element,
    );
  });
  return html`<div id=${id} class="chart"></div>`;
}

export function queriesPage() {
  const log = remote(() => api('GET', 'queries'));
  const advice = remote(() => api('POST', 'queries/recommend'), { now: false });
  let explained = null;
  log.poll(3000);

  const explain = submitted((question) => (explained = remote(() => api('POST', 'queries/explain', question))));

  const recommendation = ({ summary, models }) =>
    html`<div class="notice">
      <pre>${summary.join('\n')}</pre>
      ${models.map((model) => html`<button class="primary" @click=${() => openDraft(model)}>Review and apply to ${model.model}</button>`)}
    </div>`;

  const figures = ({ total, periods, misses }) =>
    html`<div class="stats">
        ${stat('queries in the log', count(total.queries))} ${stat('answered by cubes', `${Math.round((100 * total.hits) / total.queries)}%`)}
        ${stat('median on a cube', duration(total.hit_millis))} ${stat('median on Hive', duration(total.miss_millis))}
      </div>
      <div class="halves">
        <section class="card">
          <h2>Hit rate</h2>
          ${chart('rate', periods, (value) => `${value}%`, 100, ['Answered by cubes', HIT, (period) => (100 * period.hits) / period.queries])}
        </section>
        <section class="card">
          <h2>Median latency</h2>
          ${chart('latency', periods, duration, null, ['Cube', HIT, (period) => period.hit_millis], ['Hive', MISS, (period) => period.miss_millis])}
        </section>
      </div>
      <section class="card">
        <header>
          <div><h2>Costliest misses</h2><p>Constants are never logged, and show as ?.</p></div>
          ${may('MANAGEMENT') ? html`<button ?disabled=${advice.loading} @click=${advice.reload}>Recommend changes</button>` : nothing}
        </header>
        ${advice.show(recommendation, 'Estimating cuboids')}
        ${misses.length
          ? table(
              misses,
              ['Query and reason', (miss) => html`<code>${miss.shape ?? `A read of ${miss.fact}`}</code><p>${miss.reason}</p>`],
              ['Times', (miss) => count(miss.queries), 'number'],
              ['In all', (miss) => duration(miss.millis), 'number'],
            )
          : html`<p>Cubes answered every query.</p>`}
      </section>`;

  return () =>
    html`${heading('Queries', "The latest queries on the project's fact tables.")}
    ${log.show((found) =>
      found.total.queries ? figures(found) : empty('No queries yet', 'Queries on a fact table show here a few seconds after they end.'),
    )}
    <form class="card" @submit=${explain}>
      <header><div><h2>Explain a query</h2><p>It is planned, and not run.</p></div></header>
      <textarea name="sql" rows="4" required aria-label="SQL" placeholder="SELECT region, sum(amount) FROM sales GROUP BY 1"></textarea>
      <div class="row"><input name="schema" aria-label="Schema" placeholder="Schema" /><button class="primary">Explain</button></div>
      ${explained?.show(({ hit, text }) => html`<div class="notice ${hit ? 'good' : 'warning'}"><b>${hit ? 'A cube answers it.' : 'It reads Hive.'}</b><pre>${text}</pre></div>`, 'Planning')}
    </form>`;
}
