// A cube's cuboids in levels, each joined to the nearest ones that it can be computed from.
import { html, nothing, svg } from '../view.js';
import { bytes, plural } from '../widgets.js';

const WIDTH = 1000;
const LEVEL = 64;
const MOST_NODES = 300;

export function lattice(cuboids) {
  const nodes = cuboids.slice(0, MOST_NODES).map((cuboid) => ({ cuboid, names: new Set(cuboid.dimensions.split(', ').filter(Boolean)) }));
  const levels = Object.values(Object.groupBy(nodes, ({ names }) => names.size)).reverse();
  const largest = Math.max(1, ...cuboids.map((cuboid) => cuboid.bytes));
  const busiest = Math.max(1, ...cuboids.map((cuboid) => cuboid.queries));
  levels.forEach((level, depth) =>
    level.forEach((node, index) => {
      node.x = 110 + ((WIDTH - 130) * (index + 0.5)) / level.length;
      node.y = LEVEL * (depth + 0.4);
      node.radius = Math.min(WIDTH / level.length / 2.4, 5 + 13 * Math.sqrt(node.cuboid.bytes / largest));
    }),
  );
  const covers = (parent, child) => parent.names.size > child.names.size && parent.names.isSupersetOf(child.names);
  const edges = nodes.flatMap((child) => {
    const parents = nodes.filter((parent) => covers(parent, child));
    return parents.filter((parent) => !parents.some((other) => covers(parent, other))).map((parent) => [parent, child]);
  });
  // An edge that skips a level bends, so as not to run through a cuboid that it has nothing to do with.
  const bend = (from, to) => (to.y - from.y < 1.5 * LEVEL ? to.x : from.x === to.x ? to.x + 60 : from.x);
  const dot = ({ cuboid, x, y, radius }, labelled) =>
    svg`<circle cx=${x} cy=${y} r=${radius} class=${cuboid.queries ? 'used' : cuboid.segments ? 'unused' : 'unbuilt'}
        fill-opacity=${cuboid.queries ? 0.45 + (0.55 * cuboid.queries) / busiest : 1}>
        <title>${cuboid.dimensions || 'Totals'}: ${bytes(cuboid.bytes)}, read ${plural(cuboid.queries, 'time')}</title>
      </circle>
      ${labelled ? svg`<text x=${x} y=${y + radius + 13} text-anchor="middle">${cuboid.dimensions || 'Totals'}</text>` : nothing}`;
  const fits = (level) => level.every(({ cuboid }) => cuboid.dimensions.length * 6 < (WIDTH - 130) / level.length);
  return html`<svg class="lattice" viewBox="0 0 ${WIDTH} ${LEVEL * levels.length}" role="img" aria-label="The lattice of cuboids">
      ${edges.map(([from, to]) => svg`<path d="M${from.x} ${from.y} Q${bend(from, to)} ${to.y} ${to.x} ${to.y}" />`)}
      ${levels.map(
        (level) => svg`<text x="0" y=${level[0].y + 4}>${plural(level[0].names.size, 'dimension')}</text>${level.map((node) => dot(node, fits(level)))}`,
      )}
    </svg>
    <div class="legend">
      <span><i class="dot used"></i>Used by queries</span><span><i class="dot unused"></i>Unused</span>
      <span><i class="dot unbuilt"></i>Not built</span><span>A larger circle takes more storage.</span>
      ${cuboids.length > MOST_NODES ? html`<span>The first ${MOST_NODES} are drawn.</span>` : nothing}
    </div>`;
}
