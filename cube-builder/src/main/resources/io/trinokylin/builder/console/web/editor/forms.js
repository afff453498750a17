// The keys of a model file as forms. Each part shows the problems that the server found on its lines.
import { html, live, nothing } from '../view.js';
import { submitted } from '../widgets.js';
import { asList } from './file.js';

export function createForms(file, tables, problems) {
  const text = (label, keys, hint = '') =>
    html`<label>${label}
      <input placeholder=${hint} .value=${asList(file.get(keys)).join(', ')} @change=${(event) => file.set(keys, event.target.value.trim())} />
      ${problems(keys)}
    </label>`;

  const choice = (label, keys, options, absent) =>
    html`<label>${label}
      <select @change=${(event) => file.set(keys, event.target.value === absent ? '' : event.target.value)}>
        ${[...new Set([absent, ...options, file.get(keys) || absent])].map((option) => html`<option .selected=${live(option === (file.get(keys) || absent))}>${option}</option>`)}
      </select>
      ${problems(keys)}
    </label>`;

  const flag = (label, keys, absent) =>
    html`<label class="check">
      <input
        type="checkbox"
        .checked=${live(/^(true|yes|on)$/i.test(file.get(keys) ?? absent))}
        @change=${(event) => file.set(keys, event.target.checked === absent ? '' : String(!absent))}
      />${label}
    </label>`;

  const remove = (what, work) => html`<button type="button" class="remove" aria-label="Remove ${what}" @click=${work}>×</button>`;

  const nameOf = (item) => item.name ?? item;

  function chips(label, keys, options) {
    const items = file.list(keys).map(nameOf);
    const left = options.filter((option) => !items.includes(option));
    const add = ({ target }) => {
      file.append(keys, target.value);
      target.value = '';
    };
    return html`<div class="chips">
      ${items.map((item, index) => html`<span class="chip">${item}${remove(item, () => file.removeAt(keys, index))}</span>`)}
      ${left.length ? html`<select aria-label="Add to ${label}" @change=${add}><option value="">Add…</option>${left.map((option) => html`<option>${option}</option>`)}</select>` : nothing}
    </div>`;
  }

  const line = (label, keys, content) => html`<div class="line"><span>${label}</span><div>${content}${problems(keys)}</div></div>`;

  const list = (label, keys, options) => line(label, keys, chips(label, keys, options));

  const lists = (label, one, keys, options) =>
    line(
      label,
      keys,
      html`${file.list(keys).map((_, index) => html`<div class="row">${chips(one, [...keys, index], options)}${remove(one, () => file.removeAt(keys, index))}</div>`)}
        <button class="link" @click=${() => file.append(keys, [])}>Add a ${one}</button>`,
    );

  /** Edits a map of names to SQL, such as the measures. */
  function definitions(label, one, keys, hint) {
    const add = submitted(({ name, sql }, form) => {
      file.set([...keys, name.trim().toLowerCase()], sql.trim());
      form.reset();
    });
    const row = ([name, value]) => {
      const own = value.expression ? [...keys, name, 'expression'] : [...keys, name];
      return html`<div class="definition">
          <span>${name}</span>
          <input aria-label=${name} .value=${file.get(own)} @change=${(event) => file.set(own, event.target.value.trim())} />
          ${remove(name, () => file.set([...keys, name], ''))}
        </div>
        ${problems([...keys, name])}`;
    };
    return line(
      label,
      keys,
      html`${Object.entries(file.get(keys) || {}).map(row)}
        <form class="definition" @submit=${add}>
          <input name="name" required aria-label="Name of a new ${one}" placeholder="name" />
          <input name="sql" required aria-label="SQL of a new ${one}" placeholder=${hint} /><button>Add ${one}</button>
        </form>`,
    );
  }

  const columnsOf = (some) => some.flatMap(({ alias, columns }) => (columns.value ?? []).map(({ name }) => tables.name(alias, name)));

  const join = ({ alias, join: index }) =>
    html`<div class="fields join">
        ${text(`Join to ${alias}`, ['joins', index, 'condition'], 'Drag between two columns above')}
        ${choice('Type', ['joins', index, 'type'], ['left'], 'inner')}
        ${choice('Relation', ['joins', index, 'relation'], ['to_many'], 'to_one')}
      </div>
      ${problems(['joins', index])}`;

  const model = () =>
    html`${problems(['fact'])} ${tables.all().filter((table) => table.join >= 0).map(join)}
      <div class="fields">
        ${choice('Partition column', ['partition', 'column'], (tables.all()[0]?.columns.value ?? []).map(({ name }) => name), 'none')}
        ${text('Its format', ['partition', 'format'], 'detected')} ${text('Filter', ['filter'], 'all rows')}
        ${text('Description', ['description'])}
      </div>
      ${problems(['partition'])} ${definitions('Computed columns', 'column', ['computed_columns'], 'price * quantity')}`;

  function group(keys, index, dimensions) {
    const own = [...keys, index];
    const included = file.list([...own, 'includes']);
    return html`<div class="group">
      <header><b>Group ${index + 1}</b>${remove(`group ${index + 1}`, () => file.removeAt(keys, index))}</header>
      ${list('Includes', [...own, 'includes'], dimensions)} ${list('Mandatory', [...own, 'mandatory'], included)}
      ${lists('Hierarchies', 'hierarchy', [...own, 'hierarchies'], included)} ${lists('Joints', 'joint', [...own, 'joints'], included)}
      ${problems(own)}
    </div>`;
  }

  function cube(keys) {
    const at = (key) => [...keys, key];
    const dimensions = file.list(at('dimensions')).map(nameOf);
    const groups = at('aggregation_groups');
    const merges = (event) => file.set(at('auto_merge'), event.target.value.split(',').map((part) => part.trim()).filter(Boolean));
    return html`<div class="fields">${text('Cube name', at('name'))} ${text('Description', at('description'))}</div>
      ${list('Dimensions', at('dimensions'), [...columnsOf(tables.all()), ...Object.keys(file.values.computed_columns || {})])}
      ${list('Derived', at('derived'), columnsOf(tables.all().slice(1)).filter((name) => !dimensions.includes(name)))}
      ${definitions('Measures', 'measure', at('measures'), 'sum(price), count(DISTINCT buyer)')}
      <h3>Cuboids</h3>
      <p>With no group and no list, the cube has every combination of its dimensions.</p>
      ${line(
        'Aggregation groups',
        groups,
        html`${file.list(groups).map((_, index) => group(groups, index, dimensions))}
          <button class="link" @click=${() => file.append(groups, { includes: [] })}>Add a group</button>`,
      )}
      ${lists('Listed cuboids', 'cuboid', at('cuboids'), dimensions)}
      <div class="fields">
        ${text('Most dimensions in a cuboid', at('dimension_cap'), 'no cap')} ${flag('Add the cuboid of all dimensions', at('base_cuboid'), true)}
      </div>
      <h3>Refresh</h3>
      <div class="fields">
        ${text('Grace period', at('grace_period'), 'check every query')}
        <label>Merge at
          <input placeholder="such as 7d, month" .value=${file.list(at('auto_merge')).join(', ')} @change=${merges} />${problems(at('auto_merge'))}
        </label>
        ${text('Never merge the last', at('volatile_range'), 'such as 3d')} ${text('Retention', at('retention'), 'keep all')}
      </div>
      ${flag('Start offline', at('hold_offline'), false)} ${problems(keys)}`;
  }

  return { model, cube };
}
