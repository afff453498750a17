// Shows what saving a model would change, and saves it unless someone else has meanwhile.
import { api, path } from '../client.js';
import { ask } from '../overlays.js';
import { html, nothing } from '../view.js';

function diff(before, after) {
  const { hunks } = Diff.structuredPatch('', '', before, after);
  const line = (text) => html`<span class=${{ '+': 'added', '-': 'removed' }[text[0]] ?? ''}>${text}</span>`;
  return hunks.length
    ? hunks.map(({ lines }) => html`<pre class="diff">${lines.filter((text) => text[0] !== '\\').map(line)}</pre>`)
    : html`<p>Nothing has changed.</p>`;
}

/** Returns whether the text was saved. The base is the saved model that it is an edit of. */
export async function save(name, base, source, conflict = false) {
  const { retired } = await api('POST', 'models/drafts/check', { source });
  const body = html`${conflict
      ? html`<p class="notice warning">Someone else has saved this model meanwhile, and nothing of yours was saved. This is how your text differs from theirs.</p>`
      : nothing}
    ${retired.length ? html`<div class="notice warning"><b>This retires built data.</b><pre>${retired.join('\n')}</pre></div>` : nothing}
    ${diff(base.source, source)}`;
  if (!(await ask(`Save model ${name}?`, body, conflict ? 'Replace theirs' : 'Save', { danger: conflict || retired.length > 0 }))) {
    return false;
  }
  try {
    await api('PUT', path`models/${name}`, { source, version: base.version, retire: retired.length > 0 });
    return true;
  } catch (error) {
    if (error.status !== 409) {
      throw error;
    }
    const exists = (await api('GET', 'models')).some((model) => model.name === name);
    return save(name, exists ? await api('GET', path`models/${name}`) : { source: '', version: 0 }, source, true);
  }
}
