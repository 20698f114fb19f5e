// Small parts that every view uses. Text goes into the page only as text nodes.

const SIGNS = {covered: '✓', partial: '◐', open: '✗', justified: 'J', unmeasured: '?'};
const STATE_NAMES = {covered: 'covered', partial: 'partly covered', open: 'not covered',
                     justified: 'justified, not tested', unmeasured: 'unmeasured'};
const HEADLINE_CRITERIA = ['statement', 'branch', 'mcdc', 'all-uses', 'all-du-paths'];
const DEFAULT_CRITERIA = ['function', 'exit', 'call', 'statement', 'branch', 'mcdc'];
const numbers = new Intl.NumberFormat('en');

const isShown = child => child || child === 0;

/** h('td.count', {title: 'x'}, child, [children]) makes an element. False children are left out. */
function h(selector, ...children) {
  const [tag, ...classes] = selector.split('.');
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(' ');
  if (children[0]?.constructor === Object) {
    for (const [name, value] of Object.entries(children.shift())) {
      if (name.startsWith('on')) element[name] = value;
      else if (isShown(value)) element.setAttribute(name, value);
    }
  }
  for (const child of children.flat(Infinity)) if (isShown(child)) element.append(child);
  return element;
}

const fill = (element, ...children) => element.replaceChildren(...h('div', children).childNodes);
const plural = (count, noun) => `${numbers.format(count)} ${noun}${count === 1 ? '' : 's'}`;
const fraction = tally => `${numbers.format(tally.covered)}/${numbers.format(tally.total)}`;
const measured = names => names.filter(name => project.criteria.includes(name));

/** Shows `this` as code. */
const words = text => text.split(/`([^`]*)`/).map((part, i) => i % 2 ? h('code', part) : part);

function stateOf(tally) {
  if (tally.total === 0) return '';
  if (openCount(tally) > 0) return tally.covered > 0 ? 'partial' : 'open';
  if (tally.unmeasured > 0) return 'unmeasured';
  return tally.justified > 0 ? 'justified' : 'covered';
}

function sign(state) {
  const name = STATE_NAMES[state];
  return h(`span.sign.${state}`, state && {role: 'img', title: name, 'aria-label': name},
           SIGNS[state]);
}

/** Rounded down, as in every other format. */
function percentage(tally) {
  if (tally.total === 0) return 'n/a';
  if (tally.unmeasured > 0) return '?';
  return `${(Math.floor(tally.covered * 1000 / tally.total) / 10).toFixed(1)}%`;
}

function breakdown(tally) {
  const counts = {justified: tally.justified, unmeasured: tally.unmeasured, open: openCount(tally)};
  return Object.entries(counts).filter(([, count]) => count > 0)
      .map(([status, count]) => `${numbers.format(count)} ${status}`).join(', ');
}

function bar(tally) {
  const share = status => h(`i.${status}`, {style: `width:${100 * tally[status] / tally.total}%`});
  return h(tally.total ? 'span.bar' : 'span.bar.empty',
           ['covered', 'justified', 'unmeasured'].filter(status => tally[status]).map(share));
}

function testName(by) {
  return h('span.test', project.tests[by] ? `test “${project.tests[by]}”` : 'a run without a name');
}

/** Lists the first items, with a button for more of them. */
function someOf(tag, items, batch, show) {
  const list = h(tag);
  const more = h('button.more');
  const extend = () => {
    list.append(...items.slice(list.children.length, list.children.length + batch).map(show));
    more.textContent = `Show more (${numbers.format(items.length - list.children.length)} left)`;
    more.hidden = list.children.length === items.length;
  };
  more.onclick = extend;
  extend();
  return [list, more];
}

/** A <details> whose content is made when it is first opened. */
function fold(summary, content, isOpen) {
  const element = h('details', h('summary', summary));
  element.ontoggle = () => {
    if (element.open && element.children.length === 1) element.append(h('div.folded', content()));
  };
  element.open = Boolean(isOpen);
  element.ontoggle();
  return element;
}

/** What is shown is all in the address: #file=a.c&line=12&criterion=mcdc&mark=3,7-9 */
const route = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

function address(parameters) {
  const all = Object.entries({criterion: route().criterion, ...parameters});
  return `#${new URLSearchParams(all.filter(([, value]) => value))}`.replaceAll('%2F', '/');
}

const amendRoute = changes => history.replaceState(null, '', address({...route(), ...changes}));
const addressOfPlace = at => address({file: project.files.get(at.file)?.name, line: at.line});

/** The criteria that lines are marked by. */
function chosenCriteria() {
  const chosen = route().criterion;
  if (chosen === 'every') return project.criteria;
  return project.criteria.includes(chosen) ? [chosen] : DEFAULT_CRITERIA;
}

function criterionColumns() {
  const chosen = route().criterion;
  return chosen === 'every' ? project.criteria : measured([...new Set([...HEADLINE_CRITERIA, chosen])]);
}
