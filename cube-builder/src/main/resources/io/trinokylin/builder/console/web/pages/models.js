// The project's models, each with its cubes.
import { api, link, may, path } from '../client.js';
import { action, ask } from '../overlays.js';
import { html, nothing, remote } from '../view.js';
import { badge, bytes, count, empty, heading, table } from '../widgets.js';

export function modelsPage() {
  const listed = remote(() => Promise.all([api('GET', 'models'), api('GET', 'cubes')]));
  const create = may('MANAGEMENT') ? html`<a class="button primary" href=${link('edit')}>New model</a>` : nothing;

  const drop = action(async ({ name }) => {
    const warning = html`<p>Its cubes and all that they have built go with it. Its queries will read Hive.</p>`;
    if (await ask(`Drop model ${name}?`, warning, 'Drop', { danger: true })) {
      await api('DELETE', path`models/${name}`);
      await listed.reload();
    }
  });

  const card = (model, cubes) =>
    html`<section class="card">
      <header>
        <div>
          <h2>${model.name}</h2>
          <p>
            ${model.fact}${model.lookups ? ` joined to ${model.lookups}` : ''}${model.partition ? `, cut by ${model.partition}` : ''}
          </p>
        </div>
        ${may('MANAGEMENT')
          ? html`<div class="row">
              <a class="button" href=${link(path`edit/${model.name}`)}>Edit</a>
              <button class="danger" @click=${() => drop(model)}>Drop</button>
            </div>`
          : nothing}
      </header>
      ${table(
        cubes,
        ['Cube', (cube) => html`<a href=${link(path`cube/${cube.name}`)}>${cube.name}</a>`, 'lead'],
        ['State', (cube) => badge(cube.state)],
        ['Dimensions', (cube) => cube.dimensions, 'number'],
        ['Measures', (cube) => cube.measures, 'number'],
        ['Cuboids', (cube) => count(cube.cuboids), 'number'],
        ['Segments', (cube) => count(cube.segments), 'number'],
        ['Source rows', (cube) => count(cube.source_rows), 'number'],
        ['Size', (cube) => bytes(cube.bytes), 'number'],
      )}
      ${cubes.filter((cube) => cube.problem).map((cube) => html`<p class="notice error">${cube.name}: ${cube.problem}</p>`)}
    </section>`;

  return () =>
    html`${heading('Models', 'A model is a fact table, its lookups, and the cubes that answer queries on them.', create)}
    ${listed.show(([models, cubes]) =>
      models.length
        ? models.map((model) => card(model, cubes.filter((cube) => cube.model === model.name)))
        : empty('No models yet', 'Pick a fact table, join its lookups, and choose what to aggregate.', create),
    )}`;
}
