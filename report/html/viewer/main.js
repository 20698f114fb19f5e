// Shows the view that the address names, and handles the keys.

const KEYS = [
  ['j k ↓ ↑', 'Next and previous line or row'],
  ['n p', 'Next and previous gap in the file'],
  ['Enter', 'Open a row, or go from a line to its details'],
  ['Tab', 'Step through the details; a pair or du-path lights up in the source'],
  ['Esc', 'Back to the source'],
  ['/', 'Find a function, or filter the table'],
  ['c', 'Choose the criterion'],
  ['u', 'Up to the file or folder'],
  ['?', 'This help'],
];

const preamble = {caveats: document.getElementById('caveats').textContent,
                  origin: document.getElementById('origin').textContent};
const main = document.querySelector('main');
const header = h('header');
const notice = h('p.notice', {role: 'status'});
const help = h(
    'dialog', {'aria-label': 'Help'}, h('h2', 'Keys'),
    h('table', KEYS.map(([keys, action]) => h(
        'tr', h('th', keys.split(' ').map(key => h('kbd', key))), h('td', action)))),
    h('h2', 'Signs'),
    h('ul', Object.keys(SIGNS).map(state => h('li', sign(state), STATE_NAMES[state]))),
    h('p', 'An underlined condition is not shown to decide the outcome. In a table of vectors, ' +
      'boxes mark each condition’s independence pair, – means not evaluated, and N is needed.'),
    h('form', {method: 'dialog'}, h('button.more', 'Close')));
let sourceView = null;

function announce(text) {
  notice.textContent = text;
  setTimeout(() => notice.textContent === text && notice.replaceChildren(), 4000);
}

function breadcrumbs(scope, isSource) {
  const root = commonFolder([...project.files.values()]);
  let path = root;
  const crumbs = [h('a', {href: address({})}, 'Coverage')];
  for (const part of scope.slice(root.length).match(/[^/]*\/|[^/]+/g) ?? [])
    crumbs.push(h('a', {href: address({folder: path += part})}, part));
  if (isSource) crumbs.push(h('span.quiet', 'source'));
  return h('h1', crumbs);
}

function drawHeader(scope, isSource) {
  const choices = [['', 'control flow and MC/DC'], ['every', 'every criterion'],
                   ...project.criteria.map(name => [name, name])];
  const chooser = h('select', {id: 'criterion', onchange() {
    location.hash = address({...route(), criterion: chooser.value});
  }}, choices.map(([value, label]) => new Option(label, value, false, value === route().criterion)));
  const gapButton = (step, label) => h('button', {onclick: () => sourceView.moveToGap(step)}, label);
  fill(header, breadcrumbs(scope, isSource),
       isSource ? [gapButton(-1, 'Previous gap'), gapButton(1, 'Next gap')] :
                  /[^/]$/.test(scope) && h('a', {href: address({file: scope})}, 'Source'),
       h('label', 'Gaps under ', chooser), h('button', {onclick: () => help.showModal()}, 'Keys'));
  document.title = scope ? `${scope} – Coverage` : 'Coverage';
}

/** Without a line, a file opens at its first function that has a gap, and there at the gap. */
async function showSource(file, line) {
  const hasGap = each => gapCount(lineTally(each, chosenCriteria())) > 0;
  const start = line || (file.functions.find(hasGap) ?? file.functions[0])?.at.line || 1;
  const asked = location.hash;
  const page = await loadPage(file, pageNumberOf(file, start));
  if (location.hash !== asked) return;
  sourceView = new SourceView(page);
  fill(main, sourceView.element);
  const gap = !line && page.numbers.find(each => each >= start && hasGap(page.lines.get(each)));
  sourceView.select(gap || start, 'center');
  sourceView.listing.focus();
}

async function show() {
  const {file: name, line, folder = ''} = route();
  const file = [...project.files.values()].find(each => each.name === name);
  const wasChoosing = document.activeElement.id === 'criterion';
  clearTimeout(sourceView?.timer);
  drawHeader(file?.name ?? folder, Boolean(file));
  if (file) {
    await showSource(file, Math.max(Number(line), 0));
  } else {
    if (name) announce(`The report has no file named ${name}.`);
    sourceView = null;
    fill(main, overview(folder, preamble));
    (route().find ? document.getElementById('filter') : main.firstChild).focus();
  }
  if (wasChoosing) document.getElementById('criterion').focus();
}

function actionFor(event) {
  const isInDetails = sourceView?.inspector.contains(event.target);
  const move = step => () => sourceView ? sourceView.move(step) : moveInTable(step);
  return {
    j: move(1), k: move(-1),
    ArrowDown: !isInDetails && move(1), ArrowUp: !isInDetails && move(-1),
    n: sourceView && (() => sourceView.moveToGap(1)),
    p: sourceView && (() => sourceView.moveToGap(-1)),
    Enter: event.target === sourceView?.listing && (() => sourceView.inspector.focus()),
    '/': () => sourceView ? location.hash = address({list: 'functions', find: 'yes'}) :
                            document.getElementById('filter').focus(),
    c: () => document.getElementById('criterion').focus(),
    u: () => [...header.querySelectorAll('h1 > *')].at(-2)?.click(),
    '?': () => help.showModal(),
  }[event.key];
}

function onKey(event) {
  if (event.ctrlKey || event.altKey || event.metaKey || help.open) return;
  const focusView = () => (sourceView?.listing ?? main.firstChild).focus();
  if (event.key === 'Escape') return focusView();
  const action = !event.target.matches('input, select') && actionFor(event);
  if (!action) return;
  event.preventDefault();
  if (sourceView && 'jknp'.includes(event.key)) focusView();
  action();
}

document.body.append(notice, help);
addEventListener('unhandledrejection', event => notice.textContent = event.reason.message);
loadSummary().then(() => {
  document.body.prepend(header);
  addEventListener('hashchange', show);
  addEventListener('keydown', onKey);
  return show();
});
