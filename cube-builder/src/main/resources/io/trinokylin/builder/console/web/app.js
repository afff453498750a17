// The login, the frame around the pages, and which page an address stands for.
import { call, link, may, path, session } from './client.js';
import { editorPage } from './editor/editor.js';
import { action, ask, overlays } from './overlays.js';
import { cubePage } from './pages/cube.js';
import { jobsPage } from './pages/jobs.js';
import { membersPage } from './pages/members.js';
import { modelsPage } from './pages/models.js';
import { queriesPage } from './pages/queries.js';
import { sourcesPage } from './pages/sources.js';
import { html, keyed, leavePage, mount, nothing } from './view.js';
import { empty, submitted } from './widgets.js';

const PAGES = {
  models: { open: modelsPage, title: 'Models', role: 'QUERY' },
  edit: { open: editorPage, under: 'models', role: 'MANAGEMENT' },
  cube: { open: cubePage, under: 'models', role: 'QUERY' },
  jobs: { open: jobsPage, title: 'Jobs', role: 'QUERY' },
  queries: { open: queriesPage, title: 'Queries', role: 'QUERY' },
  sources: { open: sourcesPage, title: 'Sources', role: 'MANAGEMENT' },
  members: { open: membersPage, title: 'Members', role: 'ADMIN' },
};

const brand = html`<div class="brand"><img src="logo.svg" alt="" />trino-kylin</div>`;

function logIn(token) {
  session.token = token;
  session.account = null;
  return route();
}

const login = (problem) =>
  html`<form class="login card" @submit=${submitted(({ token }) => logIn(token.trim()))}>
    ${brand}
    <p>Open the link that <code>cube-builder console</code> printed, or enter the token that an administrator gave you.</p>
    <label>Token<input name="token" type="password" required autofocus /></label>
    ${problem ? html`<p class="notice error" role="alert">${problem}</p>` : nothing}
    <button class="primary">Log in</button>
  </form>`;

const createProject = action(async () => {
  const values = await ask('New project', html`<label>Name<input name="name" required /></label>`, 'Create');
  if (values) {
    await call('POST', 'projects', values);
    location.hash = path`#/${values.name.toLowerCase()}/models`;
  }
});

const frame = (current, page) =>
  html`<nav>
      ${brand}
      <label>Project
        <select @change=${(event) => (location.hash = path`#/${event.target.value}/models`)}>
          ${Object.keys(session.account.roles).map((name) => html`<option .selected=${name === session.project}>${name}</option>`)}
        </select>
      </label>
      ${session.account.administrator ? html`<button class="link" @click=${createProject}>New project</button>` : nothing}
      <div class="pages">
        ${Object.entries(PAGES)
          .filter(([, { title, role }]) => title && may(role))
          .map(([name, { title }]) => html`<a href=${link(name)} aria-current=${name === current ? 'page' : nothing}>${title}</a>`)}
      </div>
      <footer><span>${session.account.name}</span><button class="link" @click=${() => logIn(null)}>Log out</button></footer>
    </nav>
    ${keyed(page, html`<main>${page()}</main>`)} ${overlays()}`;

async function route() {
  const token = location.hash.match(/^#token=(\w+)/)?.[1];
  if (token) {
    session.token = token;
    history.replaceState(null, '', '#');
  }
  try {
    session.account = session.token && (await call('GET', 'me'));
  } catch (error) {
    leavePage();
    return mount(() => login(error.status === 401 ? 'That token is not valid.' : error.message));
  }
  leavePage();
  if (!session.account) {
    return mount(() => login());
  }
  const [project, wanted, name] = location.hash.split('/').slice(1).map(decodeURIComponent);
  const projects = Object.keys(session.account.roles);
  session.project = [project, localStorage.getItem('project'), 'default', ...projects].find((one) => projects.includes(one));
  if (!session.project) {
    const page = () => empty('No project yet', 'Ask an administrator to give you a role in one.');
    return mount(() => frame('', page));
  }
  localStorage.setItem('project', session.project);
  const current = Object.hasOwn(PAGES, wanted) && may(PAGES[wanted].role) ? wanted : 'models';
  const page = PAGES[current].open(name);
  mount(() => frame(PAGES[current].under ?? current, page));
}

addEventListener('hashchange', route);
route();
