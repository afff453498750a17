// Drawing, and values that arrive later. Templates escape all that is put in them.
import { html, nothing, render } from './lib/lit-html/lit-html.js';

export { html, nothing, svg } from './lib/lit-html/lit-html.js';
export { live } from './lib/lit-html/directives/live.js';
export { keyed } from './lib/lit-html/directives/keyed.js';

let root = () => nothing;
let afterwards = [];
let timers = [];
let queued = false;

export function mount(template) {
  root = template;
  redraw();
}

export function redraw() {
  if (!queued) {
    queued = true;
    queueMicrotask(() => {
      queued = false;
      afterwards = [];
      render(root(), document.body);
      afterwards.forEach((work) => work());
    });
  }
}

/** Runs once the template that is being built is on the page. */
export const afterDrawing = (work) => afterwards.push(work);

/** Repeats work for as long as the current page is shown. */
export const every = (millis, work) => timers.push(setInterval(work, millis));

export function leavePage() {
  timers.forEach(clearInterval);
  timers = [];
}

/** A value from the server. Of several loads, only the last one counts. */
export function remote(load, { now = true } = {}) {
  let latest = 0;
  const state = {
    value: undefined,
    error: undefined,
    loading: false,
    async reload() {
      const turn = ++latest;
      state.loading = true;
      redraw();
      const outcome = await load().then(
        (value) => ({ value, error: undefined }),
        (error) => ({ error }),
      );
      if (turn === latest) {
        Object.assign(state, outcome, { loading: false });
        redraw();
      }
    },
    poll: (millis) => every(millis, () => state.loading || state.reload()),
    show: (template, waiting = 'Loading') =>
      html`${state.error ? html`<p class="notice error" role="alert">${state.error.message}</p>` : nothing}
      ${state.value !== undefined ? template(state.value) : state.loading ? html`<p class="waiting">${waiting}</p>` : nothing}`,
  };
  if (now) {
    state.reload();
  }
  return state;
}

addEventListener('resize', redraw);
