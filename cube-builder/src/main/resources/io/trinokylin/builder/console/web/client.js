// Calls to the server, and who is making them.

const ROLES = ['QUERY', 'OPERATION', 'MANAGEMENT', 'ADMIN'];

export const session = {
  account: null,
  project: null,
  get token() {
    return localStorage.getItem('token');
  },
  set token(value) {
    value ? localStorage.setItem('token', value) : localStorage.removeItem('token');
  },
};

/** The server enforces roles. The page only hides what would be refused. */
export const may = (role) => ROLES.indexOf(session.account.roles[session.project]) >= ROLES.indexOf(role);

/** A template tag that keeps each value one part of a path. */
export const path = (strings, ...values) => String.raw({ raw: strings }, ...values.map(encodeURIComponent));

export const link = (rest) => path`#/${session.project}/` + rest;

export async function call(method, url, body) {
  const response = await fetch(`api/v1/${url}`, {
    method,
    headers: { Authorization: `Bearer ${session.token}`, 'Content-Type': 'application/json' },
    body: JSON.stringify(body),
  }).catch(() => {
    throw new Error('The console does not answer. Is cube-builder console still running?');
  });
  const json = await response.json().catch(() => null);
  if (response.status === 401 && session.account) {
    location.reload();
  }
  if (!response.ok) {
    throw Object.assign(new Error(json?.error ?? `The server answered with status ${response.status}`), {
      status: response.status,
    });
  }
  return json;
}

/** Calls the API of the current project. */
export const api = (method, url, body) => call(method, path`projects/${session.project}/` + url, body);
