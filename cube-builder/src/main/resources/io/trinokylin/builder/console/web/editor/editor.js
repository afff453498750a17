// The model editor: a diagram and forms, or the text, beside what the server makes of them.
import { api, link, path, session } from '../client.js';
import { action, ask, tell } from '../overlays.js';
import { spell } from '../pages/sources.js';
import { html, live, nothing, redraw, remote } from '../view.js';
import { bytes, count, heading, stat, total } from '../widgets.js';
import { createDiagram } from './diagram.js';
import { ModelFile } from './file.js';
import { createForms } from './forms.js';
import { save } from './saving.js';
import { Tables } from './tables.js';

const PAUSE_MILLIS = 350;
const BLANK = 'model: untitled\ncubes:\n  - name: untitled\n';

/** Edits that are not saved, with what each is an edit of, so that leaving the page loses nothing. */
const drafts = new Map();

const keyOf = (name) => `${session.project}/${name ?? ''}`;

addEventListener('beforeunload', (event) => drafts.size && event.preventDefault());

/** Opens the editor on a recommended model. */
export function openDraft({ model, source, version }) {
  const name = version ? model : undefined;
  drafts.set(keyOf(name), { text: source, version });
  location.hash = link(name ? path`edit/${name}` : 'edit');
}

export function editorPage(name) {
  const editor = remote(async () => createEditor(name, name ? await api('GET', path`models/${name}`) : { source: '', version: 0 }));
  return () => editor.show((draw) => draw());
}

function createEditor(name, saved) {
  const key = keyOf(name);
  const start = drafts.get(key) ?? { text: saved.source || BLANK, version: saved.version };
  let timer;
  let asText = false;
  let cubeIndex = 0;
  let unplaced = [];

  const file = new ModelFile(start.text, () => {
    drafts.set(key, { text: file.text, version: start.version });
    clearTimeout(timer);
    timer = setTimeout(checked.reload, PAUSE_MILLIS);
    redraw();
  });
  const sources = remote(() => api('GET', 'tables'));
  const estimate = remote(() => api('POST', 'models/drafts/estimate', { source: file.text }), { now: false });
  const checked = remote(async () => {
    const source = file.text;
    const result = await api('POST', 'models/drafts/check', { source });
    if (source === file.text && !result.problems.length) {
      estimate.reload();
    }
    return { ...result, source, problems: result.problems.map((problem) => ({ ...problem, keys: file.keysAt(problem.line) })) };
  });

  /** Takes the problems under some keys, so that each is shown once, by the innermost part that asks. */
  function problems(keys) {
    const own = unplaced.filter((problem) => keys.every((one, index) => problem.keys[index] === one));
    unplaced = unplaced.filter((problem) => !own.includes(problem));
    return own.map(({ message }) => html`<span class="problem" role="alert">${message}</span>`);
  }

  const tables = new Tables(file);
  const diagram = createDiagram(file, tables);
  const forms = createForms(file, tables, problems);

  function rename({ target }) {
    if (file.get(['cubes', 0, 'name']) === file.values.model) {
      file.set(['cubes', 0, 'name'], target.value.trim());
    }
    file.set(['model'], target.value.trim());
  }

  const review = action(async () => {
    const model = file.values.model.toLowerCase();
    if (await save(model, model === name ? { source: saved.source, version: start.version } : { source: '', version: 0 }, file.text)) {
      drafts.delete(key);
      tell(`Model ${model} is saved.`);
      location.hash = link(path`cube/${file.list(['cubes'])[0].name.toLowerCase()}`);
    }
  });

  const discard = action(async () => {
    if (await ask('Discard your edits?', html`<p>They have not been saved.</p>`, 'Discard', { danger: true })) {
      drafts.delete(key);
      location.hash = link('models');
    }
  });

  function addCube() {
    cubeIndex = file.list(['cubes']).length;
    file.append(['cubes'], { name: `${file.values.model}_${cubeIndex + 1}` });
  }

  const tab = (label, pressed, choose) => html`<button aria-pressed=${pressed} @click=${() => (choose(), redraw())}>${label}</button>`;

  function design() {
    const cubes = file.list(['cubes']);
    cubeIndex = Math.max(0, Math.min(cubeIndex, cubes.length - 1));
    const cube = ['cubes', cubeIndex];
    const add = ({ target }) => {
      diagram.addTable(target.value);
      target.value = '';
    };
    return html`<section class="card">
        <header>
          <label>Model name<input .value=${file.values.model ?? ''} @change=${rename} />${problems(['model'])}</label>
          ${sources.show(
            (all) =>
              html`<select aria-label="Add a table" @change=${add}>
                <option value="">${file.values.fact ? 'Add a lookup…' : 'Add the fact table…'}</option>
                ${all.map((one) => html`<option>${spell(one)}</option>`)}
              </select>`,
          )}
        </header>
        ${diagram.draw(cube)} ${forms.model()}
      </section>
      <section class="card">
        <header>
          <div class="tabs">${cubes.map((one, index) => tab(`Cube ${one.name ?? ''}`, index === cubeIndex, () => (cubeIndex = index)))}</div>
          <div class="row">
            <button class="link" @click=${addCube}>Add a cube</button>
            ${cubes.length > 1 ? html`<button class="link danger" @click=${() => file.removeAt(['cubes'], cubeIndex)}>Remove this cube</button>` : nothing}
          </div>
        </header>
        ${cubes.length ? forms.cube(cube) : nothing}
      </section>`;
  }

  function source() {
    const lines = file.text.split('\n');
    const wrong = new Set(unplaced.map(({ line }) => line));
    return html`<section class="card source">
      <div class="gutter">${lines.map((_, index) => html`<span class=${wrong.has(index + 1) ? 'wrong' : ''}>${index + 1}</span>`)}</div>
      <textarea aria-label="YAML" wrap="off" spellcheck="false" rows=${lines.length + 1} .value=${live(file.text)} @input=${(event) => file.setText(event.target.value)}></textarea>
    </section>`;
  }

  function summary({ problems: all, cuboids }) {
    const findings = (all.length ? null : estimate.value) ?? [];
    const sized = findings.filter(({ kind }) => kind === 'cuboid');
    return html`<div class="stats">
        ${stat('cuboids', all.length ? '–' : count(total(Object.values(cuboids), Number)))}
        ${stat('estimated size', sized.length ? bytes(total(sized, (finding) => finding.bytes)) : '–')}
      </div>
      ${all.length ? nothing : estimate.show(() => nothing, 'Sampling the data')}
      ${all.length > unplaced.length && file.values.fact ? html`<p class="notice error">Marked in the form: ${all.length - unplaced.length} to fix.</p>` : nothing}
      ${unplaced.map(({ line, message }) => html`<p class="notice error">Line ${line}: ${message}</p>`)}
      ${findings.filter(({ kind }) => kind !== 'cuboid').map(({ kind, message }) => html`<p class="notice ${kind}">${message}</p>`)}`;
  }

  return () => {
    const showsText = asText || !file.readable;
    // Until there is a table, all that is missing is no news.
    unplaced = showsText || file.values.fact ? (checked.value?.problems ?? []) : [];
    const body = showsText ? source() : design();
    const current = checked.value?.source === file.text;
    return html`${heading(
        name ? `Edit ${name}` : 'New model',
        'Drag between columns to join their tables. D makes a column a dimension, and M a measure.',
        html`<div class="tabs">${tab('Design', !showsText, () => (asText = false))}${tab('YAML', showsText, () => (asText = true))}</div>`,
      )}
      <div class="editor">
        <div>${body}</div>
        <aside class="card" aria-busy=${!current || estimate.loading}>
          <button class="primary" ?disabled=${!current || checked.value.problems.length > 0} @click=${review}>Review and save</button>
          ${drafts.has(key) ? html`<button class="link danger" @click=${discard}>Discard edits</button>` : nothing}
          ${checked.show(summary, 'Checking')}
        </aside>
      </div>`;
  };
}
