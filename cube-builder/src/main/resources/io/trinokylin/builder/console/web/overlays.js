// Dialogs and passing messages.
import { afterDrawing, html, nothing, redraw } from './view.js';
import { submitted } from './widgets.js';

const TOAST_MILLIS = 6000;

let dialog = null;
let toast = null;

/** Asks before something is done. It resolves to the values of the body's inputs, or to null if the user declines. */
export function ask(title, body, verb, { danger = false, cancel = true } = {}) {
  return new Promise((resolve) => {
    const close = (answer) => {
      dialog = null;
      redraw();
      resolve(answer);
    };
    dialog = { title, body, verb, danger, cancel, close };
    redraw();
  });
}

export function tell(text, kind = '') {
  const shown = (toast = { text, kind });
  redraw();
  setTimeout(() => {
    toast = toast === shown ? null : toast;
    redraw();
  }, TOAST_MILLIS);
}

/** Makes an event handler of work that calls the server, so that its failure is shown. */
export const action = (work) => (...values) => work(...values).catch((error) => tell(error.message, 'error'));

export function overlays() {
  afterDrawing(() => document.querySelector('dialog:not([open])')?.showModal());
  return html`${toast ? html`<div class="toast ${toast.kind}" role="status">${toast.text}</div>` : nothing}
  ${dialog
    ? html`<dialog @close=${() => dialog?.close(null)}>
        <form @submit=${submitted(dialog.close)}>
          <h2>${dialog.title}</h2>
          ${dialog.body}
          <div class="row end">
            ${dialog.cancel ? html`<button type="button" @click=${() => dialog.close(null)}>Cancel</button>` : nothing}
            <button class=${dialog.danger ? 'danger solid' : 'primary'}>${dialog.verb}</button>
          </div>
        </form>
      </dialog>`
    : nothing}`;
}
