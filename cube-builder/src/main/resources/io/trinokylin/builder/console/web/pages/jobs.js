// Jobs as they run, step by step.
import { api, link, may, path } from '../client.js';
import { action, ask } from '../overlays.js';
import { html, nothing, remote } from '../view.js';
import { badge, count, duration, empty, heading, meter, range, table, time } from '../widgets.js';

export const isActive = (job) => ['NEW', 'PENDING', 'RUNNING'].includes(job.status);

export function jobsPage(wanted) {
  let opened = wanted && Number(wanted);
  const listed = remote(async () => {
    const jobs = await api('GET', 'jobs');
    opened ??= jobs[0]?.id;
    const id = jobs.find((job) => job.id === opened)?.id;
    return { jobs, id, steps: id ? await api('GET', path`jobs/${id}/steps`) : [] };
  });
  listed.poll(1000);

  function toggle(job) {
    opened = job.id === opened ? 0 : job.id;
    listed.reload();
  }

  const resume = action((job) => api('POST', path`jobs/${job.id}/resume`).then(listed.reload));

  const discard = action(async (job) => {
    const warning = html`<p>It stops for good, and the files that it has not published are deleted.</p>`;
    if (await ask(`Discard job ${job.id}?`, warning, 'Discard', { danger: true })) {
      await api('POST', path`jobs/${job.id}/discard`).then(listed.reload);
    }
  });

  const stepState = (job, step) => (step.finished ? 'FINISHED' : isActive(job) ? 'RUNNING' : 'STOPPED');

  const stepsOf = (job, steps) =>
    steps.length
      ? table(
          steps,
          ['Step', (step) => step.name],
          ['State', (step) => badge(stepState(job, step))],
          ['Source rows', (step) => (step.source_rows ? count(step.source_rows) : ''), 'number'],
          ['Time', (step) => (stepState(job, step) === 'STOPPED' ? '' : duration(step.millis)), 'number'],
        )
      : html`<p>${isActive(job) ? 'No step has begun yet.' : 'It wrote no file, so it has no steps.'}</p>`;

  const card = (job, steps) =>
    html`<section class="card job">
      <header>
        <div>
          <h2>${job.action[0]}${job.action.slice(1).toLowerCase()} <a href=${link(path`cube/${job.cube}`)}>${job.cube}</a> ${badge(job.status)}</h2>
          <p>Job ${job.id} · ${range(job, 'whole cube')} · ${time(job.created_at)} · ${duration(job.millis)}</p>
        </div>
        <div class="row">
          ${isActive(job) ? html`${meter(job.percent / 100)}<span>${job.percent}%</span>` : nothing}
          ${may('OPERATION') && job.status === 'ERROR' ? html`<button class="primary" @click=${() => resume(job)}>Resume</button>` : nothing}
          ${may('OPERATION') && (isActive(job) || job.status === 'ERROR')
            ? html`<button class="danger" @click=${() => discard(job)}>Discard</button>`
            : nothing}
          <button aria-expanded=${Boolean(steps)} @click=${() => toggle(job)}>Steps</button>
        </div>
      </header>
      ${job.error ? html`<p class="notice error">${job.error}</p>` : nothing} ${steps ? stepsOf(job, steps) : nothing}
    </section>`;

  return () =>
    html`${heading('Jobs', 'A job that fails goes on from its last finished step when it is resumed.')}
    ${listed.show(({ jobs, id, steps }) =>
      jobs.length
        ? jobs.map((job) => card(job, job.id === id && steps))
        : empty('No jobs yet', 'Open a cube and build it. Its progress shows here.'),
    )}`;
}
