/* Keys, the filter and live updates. Every page can be read without them. */

const POLL_MS = 1000;
const TYPING_PAUSE_MS = 150;

const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const isServed = 'version' in document.body.dataset;

function filterFindings() {
  if (!byId('matches')) return;
  const words = byId('search').value.toLowerCase().split(/\s+/).filter(Boolean);
  const onlyWaiting = byId('only-waiting').checked;
  const findings = all('.finding');
  for (const finding of findings) {
    const text = words.length > 0 ? finding.textContent.toLowerCase() : '';
    finding.hidden = (onlyWaiting && !('waiting' in finding.dataset)) || !words.every((word) => text.includes(word));
  }
  const shown = findings.filter(({ hidden }) => !hidden).length;
  const total = `${findings.length} finding${findings.length === 1 ? '' : 's'}`;
  byId('matches').value = shown < findings.length ? `${shown} of ${total}` : total;
}

/** Moves to the next case or finding: from the one in focus, or else from the top of the window. */
function step(by) {
  const stops = all('[data-stop]').filter((stop) => !stop.closest('[hidden], .file:not([open])'));
  const from = stops.indexOf(document.activeElement);
  const top = (stop) => (stop.closest('.stretch') ?? stop).getBoundingClientRect().top;
  const nearest = () => (by > 0 ? stops.find((stop) => top(stop) > 0) : stops.findLast((stop) => top(stop) < 0));
  const stop = from < 0 ? nearest() : stops[from + by];
  stop?.focus({ preventScroll: true });
  stop?.scrollIntoView({ block: 'center' });
}

function revealLinked() {
  const target = byId(location.hash.slice(1));
  if (!target?.matches('.finding')) return;
  target.hidden = false;
  for (let details = target; details; details = details.parentElement.closest('details')) details.open = true;
  target.firstElementChild.focus({ preventScroll: true });
  target.scrollIntoView({ block: 'start' });
}

/** Takes in a new `main`, and keeps what the reader has opened, typed and focused. */
function replaceMain(main) {
  const active = document.activeElement;
  const holder = active.closest('main [id]');
  const caret = [active.selectionStart, active.selectionEnd];
  const kept = all('main :is(details, input, select)[id]');
  const position = scrollY;
  const heights = all('.stretch').map(({ offsetHeight }) => offsetHeight);
  byId('main').replaceWith(main);
  // Stretches out of view are not laid out, and must not change the page's length.
  for (const [at, { style }] of all('.stretch').entries()) style.containIntrinsicBlockSize = `auto ${heights[at]}px`;
  for (const old of kept) {
    const fresh = byId(old.id);
    for (const key of ['open', 'value', 'checked']) if (fresh && key in old) fresh[key] = old[key];
  }
  filterFindings();
  const again = holder && byId(holder.id);
  (again?.matches('details') ? again.firstElementChild : again)?.focus({ preventScroll: true });
  if (again?.type === 'search') again.setSelectionRange(...caret);
  scrollTo({ top: position });
}

let requests = 0;

async function refresh() {
  const request = ++requests;
  const html = await (await fetch(location.href)).text();
  if (request !== requests) return;
  const page = new DOMParser().parseFromString(html, 'text/html');
  if (page.body.dataset.digest !== document.body.dataset.digest) replaceMain(page.getElementById('main'));
  Object.assign(document.body.dataset, page.body.dataset);
  document.title = page.title;
}

async function connected(work) {
  const isLive = await work().then(
    () => true,
    () => false,
  );
  const status = byId('connection');
  const words = isLive ? 'Live' : 'Not connected';
  if (status.textContent !== words) status.textContent = words;
  status.classList.toggle('lost', !isLive);
}

async function poll() {
  if (!document.hidden) {
    await connected(async () => {
      if ((await (await fetch('/version')).text()) !== document.body.dataset.version) await refresh();
    });
  }
  setTimeout(poll, POLL_MS);
}

let typing;
addEventListener('input', ({ target }) => {
  if (target.name !== 'q') return filterFindings();
  clearTimeout(typing);
  typing = setTimeout(() => {
    history.replaceState(null, '', target.value ? `/?${new URLSearchParams({ q: target.value })}` : '/');
    connected(refresh);
  }, TYPING_PAUSE_MS);
});

addEventListener('keydown', (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const keys = event.target.matches('[type=search], select')
    ? { Escape: () => event.target.blur() }
    : { '/': () => byId('search')?.focus(), j: () => step(1), k: () => step(-1) };
  if (!Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  keys[event.key]();
});

addEventListener('hashchange', revealLinked);
revealLinked();

if (isServed) {
  // An edit moves no ledger, and is made in another window.
  addEventListener('focus', () => connected(refresh));
  setTimeout(poll, POLL_MS);
}
