// Users, and their roles in the project.
import { api, call, path, session } from '../client.js';
import { action, ask } from '../overlays.js';
import { html, live, nothing, remote } from '../view.js';
import { heading, table } from '../widgets.js';

const ROLES = {
  '': 'No access',
  QUERY: 'Query: look and explain',
  OPERATION: 'Operation: also run jobs',
  MANAGEMENT: 'Management: also change models',
  ADMIN: 'Admin: also give out roles',
};

const showToken = (name, { token }) =>
  ask(`The link for ${name}`, html`<p>It logs them in, and is shown only now.</p><pre>${location.href.split('#')[0]}#token=${token}</pre>`, 'Done', {
    cancel: false,
  });

export function membersPage() {
  const members = remote(() => api('GET', 'members'));

  const grant = action((name, role) => api('PUT', path`members/${name}`, { role: role || null }).finally(members.reload));

  const add = action(async () => {
    const body = html`<label>Name<input name="name" required /></label>
      <label class="check"><input name="administrator" type="checkbox" />Administrator of the console and of every project</label>`;
    const values = await ask('New user', body, 'Add');
    if (values) {
      const created = await call('POST', 'users', { name: values.name, administrator: Boolean(values.administrator) });
      await members.reload();
      await showToken(values.name, created);
    }
  });

  const renew = action(async ({ name }) => {
    if (await ask(`Replace the token of ${name}?`, html`<p>The old one stops working at once.</p>`, 'Replace', { danger: true })) {
      const renewed = await call('POST', path`users/${name}/token`);
      session.token = name === session.account.name ? renewed.token : session.token;
      await showToken(name, renewed);
    }
  });

  const remove = action(async ({ name }) => {
    if (await ask(`Remove ${name}?`, html`<p>They lose their roles in every project.</p>`, 'Remove', { danger: true })) {
      await call('DELETE', path`users/${name}`).then(members.reload);
    }
  });

  const role = (member) =>
    member.administrator
      ? 'Administrator of the console'
      : html`<select aria-label="Role of ${member.name}" @change=${(event) => grant(member.name, event.target.value)}>
          ${Object.entries(ROLES).map(([value, text]) => html`<option value=${value} .selected=${live(value === (member.role ?? ''))}>${text}</option>`)}
        </select>`;

  const manage = (template) => (session.account.administrator ? template : nothing);

  return () =>
    html`${heading('Members', `Who may do what in project ${session.project}.`, manage(html`<button class="primary" @click=${add}>New user</button>`))}
    ${members.show(
      (all) =>
        html`<section class="card">
          ${table(
            all,
            ['User', (member) => member.name, 'lead'],
            ['Role', role],
            [
              '',
              (member) =>
                manage(html`<button class="link" @click=${() => renew(member)}>New token</button>
                  <button class="link danger" @click=${() => remove(member)}>Remove</button>`),
              'number',
            ],
          )}
        </section>`,
    )}`;
}
