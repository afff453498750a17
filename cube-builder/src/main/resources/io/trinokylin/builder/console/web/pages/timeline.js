// A cube's segments along time, with the gaps and the stale ranges among them.
import { html, nothing } from '../view.js';
import { bytes, plural, range } from '../widgets.js';

const TICK_DISTANCE_PERCENT = 13;

const instant = (text) => Date.parse(text.includes('T') ? `${text}Z` : text);

/** Returns the segments, each with what a sync would do to it, and the ranges that no segment holds. `stale` is undefined until it is known. */
export function stretches(segments, stale) {
  const same = (one) => (other) => one.from === other.from && one.to === other.to;
  const all = [
    ...segments.map((segment) => {
      const reason = stale?.find(same(segment))?.reason;
      return { ...segment, reason, kind: segment.state === 'RESERVED' ? 'reserved' : reason ? 'stale' : stale ? 'ready' : 'unchecked' };
    }),
    ...(stale ?? []).filter((work) => !segments.some(same(work))).map((work) => ({ ...work, kind: 'gap' })),
  ];
  const dated = all.filter(({ from }) => from).sort((left, right) => instant(left.from) - instant(right.from));
  const holes = dated
    .slice(1)
    .map((next, index) => ({ from: dated[index].to, to: next.from, kind: 'gap' }))
    .filter(({ from, to }) => instant(from) < instant(to));
  return [...all, ...holes];
}

export const describe = (stretch) =>
  stretch.kind === 'gap'
    ? 'Not built, so queries read it from Hive.'
    : `${plural(stretch.source_rows, 'source row')} in ${bytes(stretch.bytes)}.${stretch.reason ? ` Stale: ${stretch.reason}.` : ''}`;

export function timeline(all, selected, select) {
  const dated = all.filter(({ from }) => from);
  const start = Math.min(...dated.map(({ from }) => instant(from)));
  const length = Math.max(...dated.map(({ to }) => instant(to))) - start;
  const percent = (text) => (100 * (instant(text) - start)) / length;
  // The axis names both ends, and as many of the boundaries between them as there is room for.
  const bounds = dated.flatMap(({ from, to }) => [from, to]).sort();
  const roomy = (kept, bound) => Math.min(percent(bound) - percent(kept.at(-1)), 100 - percent(bound)) >= TICK_DISTANCE_PERCENT;
  const ticks = [...bounds.reduce((kept, bound) => (roomy(kept, bound) ? [...kept, bound] : kept), bounds.slice(0, 1)), bounds.at(-1)];
  const bar = (stretch, style, label) =>
    html`<button
      class="stretch ${stretch.kind}"
      .style=${style}
      title="${range(stretch, 'Undated rows')}: ${describe(stretch)}"
      aria-pressed=${stretch === selected}
      @click=${() => select(stretch)}
    >${label}</button>`;
  return html`<div class="timeline">
      ${dated.length
        ? html`<div class="dated">
            <div class="track">${dated.map((one) => bar(one, `left: ${percent(one.from)}%; right: ${100 - percent(one.to)}%`, ''))}</div>
            <div class="ticks">${ticks.map((bound) => html`<span .style=${`left: ${percent(bound)}%`}>${bound.replace('T', ' ')}</span>`)}</div>
          </div>`
        : nothing}
      ${all.filter(({ from }) => !from).map((one) => bar(one, dated.length ? '' : 'flex: 1', dated.length ? 'undated' : 'all rows'))}
    </div>
    <div class="legend">
      ${Object.entries({ ready: 'Current', stale: 'Stale', gap: 'Not built', reserved: 'Reserved' }).map(
        ([kind, name]) => html`<span><i class="stretch ${kind}"></i>${name}</span>`,
      )}
    </div>`;
}
