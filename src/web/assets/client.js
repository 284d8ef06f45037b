/* Keys, the filter, copy buttons and live updates. Every page can be read without them. */

const POLL_MS = 1000;
const TYPING_PAUSE_MS = 150;
const COPIED_MS = 1500;
const LINE_HEIGHT_PX = 20;
/** Stretches are laid out only as they come into view, which moves the page for a few frames after a jump. */
const SETTLING_FRAMES = 12;

const byId = (id) => document.getElementById(id);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const top = (element) => element.getBoundingClientRect().top;
const isServed = 'version' in document.body.dataset;

function isInView(element) {
  const box = element.getBoundingClientRect();
  return box.bottom > 0 && box.top < innerHeight && element.checkVisibility?.() !== false;
}

/* Scrolling */

let frame;

/** Scrolls until the element is this far below the top of the window, and holds it there while the page settles. */
function holdAt(element, offset, frames = SETTLING_FRAMES) {
  cancelAnimationFrame(frame);
  scrollBy(0, top(element) - offset);
  if (frames > 0) frame = requestAnimationFrame(() => holdAt(element, offset, frames - 1));
}

function goTo(stop) {
  stop.focus({ preventScroll: true });
  holdAt(stop, innerHeight * 0.3);
}

/** Tells the browser how tall each stretch that it has not laid out will be. */
function estimateHeights(known = new Map()) {
  for (const { id, style, firstElementChild: lines } of all('.stretch'))
    style.containIntrinsicBlockSize = `auto ${known.get(id) || lines.childElementCount * LINE_HEIGHT_PX}px`;
}

/* The filter */

function filterFindings() {
  if (!byId('matches')) return;
  const words = byId('search').value.toLowerCase().split(/\s+/).filter(Boolean);
  const onlyWaiting = byId('only-waiting').checked;
  const findings = all('.finding');
  for (const finding of findings) {
    const parts = words.length > 0 ? all(':scope > :not(.answering)', finding) : [];
    const text = parts.map(({ textContent }) => textContent.toLowerCase()).join(' ');
    finding.hidden = (onlyWaiting && !('waiting' in finding.dataset)) || !words.every((word) => text.includes(word));
  }
  for (const link of all('.finding-link')) link.hidden = byId(link.dataset.finding).hidden;
  const shown = findings.filter(({ hidden }) => !hidden).length;
  const total = `${findings.length} finding${findings.length === 1 ? '' : 's'}`;
  byId('matches').value = shown < findings.length ? `${shown} of ${total}` : total;
}

/** The filter is kept in the history entry, so that Back and a reload bring it back. */
function saveFilter() {
  if (byId('matches')) history.replaceState({ words: byId('search').value, waiting: byId('only-waiting').checked }, '');
}

function restoreFilter() {
  if (!byId('matches') || !history.state) return;
  byId('search').value = history.state.words;
  byId('only-waiting').checked = history.state.waiting;
  filterFindings();
}

/* Moving between findings */

/** Moves to the next case or finding: from the one in focus, or else from the top of the window. */
function step(by) {
  const stops = all('[data-stop]').filter((stop) => !stop.closest('[hidden], .file:not([open])'));
  const focused = document.activeElement.closest('.finding')?.firstElementChild ?? document.activeElement;
  const from = stops.includes(focused) && isInView(focused.parentElement) ? stops.indexOf(focused) : -1;
  const start = (stop) => top(stop.closest('.stretch') ?? stop);
  const nearest = () => (by > 0 ? stops.find((stop) => start(stop) > 0) : stops.findLast((stop) => start(stop) < 0));
  const stop = from < 0 ? nearest() : stops[from + by];
  if (stop) goTo(stop);
}

/** Opens the next finding that is in the way, in the order of that list. */
function stepThroughObstacles(by) {
  const ids = all('.in-the-way [data-finding]').map(({ dataset }) => dataset.finding);
  const from = ids.indexOf(document.activeElement.closest('.finding')?.id);
  const id = ids.at(from < 0 ? Math.min(by, 0) : (from + by) % ids.length);
  if (id) reveal(byId(id));
}

function reveal(target) {
  if (!target?.matches('.finding, .file')) return;
  target.hidden = false;
  for (let details = target; details; details = details.parentElement.closest('details')) details.open = true;
  goTo(target.firstElementChild);
}

/** A link names a finding, a file, or a line of a file as `FILE:LINE`. */
function revealLinked() {
  const [id, line] = location.hash.slice(1).split(':');
  reveal(byId(id));
  const row =
    line && byId(id) && all('.lines > div', byId(id)).find(({ children }) => children[1].textContent === line);
  if (!row) return;
  for (const other of all('.linked')) other.classList.remove('linked');
  row.classList.add('linked');
  holdAt(row, innerHeight * 0.3);
}

/* Live updates */

const LANDMARKS = '.finding, .file > summary, .stretch, .prose > *, .section, .timeline > li';
const nameLandmark = (element) =>
  element.id || (element.matches('summary') ? `${element.parentElement.id} header` : element.textContent);

/** What the reader may be looking at, likeliest first, each with its place in the window. */
function listLandmarksInView() {
  const rank = (element) =>
    element.contains(document.activeElement) && element.matches('.finding')
      ? 0
      : element.matches('.finding[open]')
        ? 1
        : 2;
  return all(LANDMARKS)
    .filter((element) => isInView(element.closest('.stretch') ?? element) && isInView(element))
    .sort((a, b) => rank(a) - rank(b))
    .map((element) => ({ name: nameLandmark(element), offset: top(element) }));
}

/** Takes in a new `main`. What the reader has opened, typed and focused stays, and so does their place on the page. */
function replaceMain(main) {
  const active = document.activeElement;
  const holder = active.closest('main [id]');
  const caret = [active.selectionStart, active.selectionEnd];
  // A picker that the reader has not touched follows the new page.
  const isUntouched = (control) => control.matches('select') && control.selectedOptions[0]?.defaultSelected;
  const kept = all('main :is(details, input, select)[id]').filter((control) => !isUntouched(control));
  const position = scrollY;
  const landmarks = position > 0 ? listLandmarksInView() : [];
  const heights = new Map(all('.stretch').map(({ id, offsetHeight }) => [id, offsetHeight]));

  byId('main').replaceWith(main);
  estimateHeights(heights);
  for (const old of kept) {
    const fresh = byId(old.id);
    for (const key of ['open', 'value', 'checked']) if (fresh && key in old) fresh[key] = old[key];
  }
  filterFindings();
  const again = holder && byId(holder.id);
  (again?.matches('details') ? again.firstElementChild : again)?.focus({ preventScroll: true });
  if (again?.type === 'search') again.setSelectionRange(...caret);

  const shown = all(LANDMARKS).filter((element) => !element.closest('[hidden]'));
  const byName = new Map(shown.map((element) => [nameLandmark(element), element]));
  const landmark = landmarks.find(({ name }) => byName.has(name));
  if (landmark) holdAt(byName.get(landmark.name), landmark.offset);
  else scrollTo({ top: position });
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

/** Runs a request to the server, and shows in the header whether it got through. */
async function showConnection(work) {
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
    await showConnection(async () => {
      if ((await (await fetch('/version')).text()) !== document.body.dataset.version) await refresh();
    });
  }
  setTimeout(poll, POLL_MS);
}

/* Copying commands */

/** Where the clipboard is not allowed, the command is selected instead. */
async function copyCommand({ dataset: { copy: command } }, group) {
  const [code, button] = group.querySelector('.copyable').children;
  code.textContent = command;
  button.dataset.copy = command;
  try {
    await navigator.clipboard.writeText(command);
    button.textContent = 'Copied';
    setTimeout(() => button.replaceChildren('Copy'), COPIED_MS);
  } catch {
    getSelection().selectAllChildren(code);
  }
}

/* Wiring */

let typing;
addEventListener('input', ({ target }) => {
  if (target.name !== 'q') {
    saveFilter();
    return filterFindings();
  }
  clearTimeout(typing);
  typing = setTimeout(() => {
    history.replaceState(null, '', target.value ? `/?${new URLSearchParams({ q: target.value })}` : '/');
    showConnection(refresh);
  }, TYPING_PAUSE_MS);
});

addEventListener('click', ({ target }) => {
  const button = target.closest('[data-copy]');
  if (button) copyCommand(button, button.parentElement.parentElement);
  // A link to the address that is already shown fires no `hashchange`.
  if (target.closest('a')?.href === location.href) setTimeout(revealLinked);
});

addEventListener('keydown', (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const keys = event.target.matches('[type=search], select')
    ? { Escape: () => event.target.blur() }
    : {
        '/': () => byId('search')?.focus(),
        j: () => step(1),
        k: () => step(-1),
        n: () => stepThroughObstacles(1),
        p: () => stepThroughObstacles(-1),
      };
  if (!Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  keys[event.key]();
});

for (const type of ['wheel', 'touchstart', 'pointerdown'])
  addEventListener(type, () => cancelAnimationFrame(frame), { passive: true });
addEventListener('pageshow', restoreFilter);
addEventListener('hashchange', () => {
  saveFilter();
  revealLinked();
});

// An exported file holds its earlier revisions as templates.
const earlier = byId(`revision-${new URLSearchParams(location.search).get('revision')}`);
if (earlier) byId('main').replaceChildren(earlier.content);
estimateHeights();
restoreFilter();
revealLinked();

if (isServed) {
  // An edit to the subject or the configuration does not change the ledger, and is made in another window.
  addEventListener('focus', () => showConnection(refresh));
  setTimeout(poll, POLL_MS);
}
