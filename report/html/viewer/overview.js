// The figures of a folder or a file, and sortable tables of what is in it.

const ROWS_AT_ONCE = 100;
const TYPING_PAUSE_MS = 120;

function summarize(name, href, functions) {
  const tallies = {};
  for (const criterion of project.criteria)
    tallies[criterion] = sumTallies(functions.map(each => each.tallies[criterion]));
  const complexity = functions.reduce((most, each) => Math.max(most, each.complexity), 0);
  return {name, href, tallies, complexity};
}

const functionsIn = files => files.flatMap(file => file.functions);
const fileRow = (file, name) => summarize(name, address({file: file.name}), file.functions);

/** A folder that holds only one folder is joined to it. */
function commonFolder(files) {
  let folder = files[0]?.name.replace(/[^/]*$/, '') ?? '';
  for (const file of files)
    while (!file.name.startsWith(folder)) folder = folder.replace(/[^/]*\/$/, '');
  return folder;
}

function folderRows(files, folder) {
  const rows = [];
  const subfolders = new Map();
  for (const file of files) {
    const name = file.name.slice(folder.length);
    const subfolder = name.slice(0, name.indexOf('/') + 1);
    if (!subfolder) rows.push(fileRow(file, name));
    else if (subfolders.has(subfolder)) subfolders.get(subfolder).push(file);
    else subfolders.set(subfolder, [file]);
  }
  return [...subfolders.values()].map(inside => {
    const path = commonFolder(inside);
    return summarize(path.slice(folder.length), address({folder: path}), functionsIn(inside));
  }).concat(rows);
}

function rowsOf(list, files, folder) {
  if (list === 'folders') return folderRows(files, folder);
  if (list === 'files') return files.map(file => fileRow(file, file.name.slice(folder.length)));
  return functionsIn(files).map(
      each => ({...each, where: `${each.file.name.split('/').at(-1)}:${each.at.line}`}));
}

/** The first click on a heading puts the worst first. A row with nothing to cover is the best. */
function comparison(column) {
  if (column === 'name') return (a, b) => a.name.localeCompare(b.name);
  if (column === 'complexity') return (a, b) => b.complexity - a.complexity;
  const gaps = row => gapCount(sumTallies(chosenCriteria().map(name => row.tallies[name])));
  if (!project.criteria.includes(column)) {
    const counts = new Map();
    const count = row => counts.get(row) ?? counts.set(row, gaps(row)).get(row);
    return (a, b) => count(b) - count(a);
  }
  const share = ({tallies: {[column]: tally}}) => tally.total ? tally.covered / tally.total : 2;
  return (a, b) => share(a) - share(b) || b.tallies[column].total - a.tallies[column].total;
}

function figureCell(tally) {
  return h('td.figure', {title: breakdown(tally)},
           h('span.fraction', tally.total > 0 && fraction(tally),
             tally.justified > 0 && h('b.justified', ` +${tally.justified} J`)),
           h(tally.total ? 'span.percent' : 'span.percent.quiet', percentage(tally)), bar(tally));
}

function tableRow(row) {
  const chosen = sumTallies(chosenCriteria().map(name => row.tallies[name]));
  return h('tr',
           h('th', {scope: 'row', title: row.name}, sign(stateOf(chosen)),
             h('a', {href: row.href ?? addressOfPlace(row.at)}, row.name),
             row.where && h('span.where', row.where)),
           h('td.number', numbers.format(gapCount(chosen))), h('td.number', row.complexity || '–'),
           criterionColumns().map(name => figureCell(row.tallies[name])));
}

function sortableTable(rows, list) {
  const holder = h('div.table');
  const draw = () => {
    const {sort = 'gaps', reverse, filter = ''} = route();
    const shown = rows.filter(row => row.name.toLowerCase().includes(filter.toLowerCase()));
    shown.sort(comparison(sort));
    if (reverse) shown.reverse();
    const descends = ['gaps', 'complexity'].includes(sort) !== Boolean(reverse);
    const heading = (column, label = column) => h(
        'th', {scope: 'col', 'aria-sort': sort === column && (descends ? 'descending' : 'ascending')},
        h('button', {id: `sort-${column}`, onclick() {
          amendRoute({sort: column, reverse: sort === column && !reverse && 'yes'});
          draw();
          document.getElementById(`sort-${column}`).focus();
        }}, label));
    const [body, more] = someOf('tbody', shown, ROWS_AT_ONCE, tableRow);
    const headings = h('tr', heading('name'), heading('gaps'),
                       heading('complexity', list === 'functions' ? 'complexity' : 'max complexity'),
                       criterionColumns().map(name => heading(name)));
    fill(holder, h('table.figures', h('thead', headings), body), more,
         shown.length === 0 && h('p.quiet', 'Nothing matches.'));
  };
  draw();
  return {holder, draw};
}

function totals(tallies) {
  const card = name => h('div.card', h('span.quiet', name), h('strong', percentage(tallies[name])),
                         bar(tallies[name]), h('span', fraction(tallies[name])),
                         h('span.quiet', breakdown(tallies[name])));
  const headings = ['criterion', ...STATUSES, 'total', 'percent'];
  const row = ([name, tally]) => h(
      'tr', h('th', {scope: 'row'}, h('a', {href: address({...route(), criterion: name})}, name)),
      [tally.covered, tally.justified, tally.unmeasured, openCount(tally), tally.total].map(
          count => h('td.number', numbers.format(count))),
      h('td.number', percentage(tally)));
  return [
    h('div.cards', measured(HEADLINE_CRITERIA).map(card)),
    fold(`All ${project.criteria.length} criteria`,
         () => h('table.totals', h('tr', headings.map(text => h('th', {scope: 'col'}, text))),
                 Object.entries(tallies).map(row))),
  ];
}

/** `scope` is a folder's name, which ends with a slash, or a file's. */
function overview(scope, preamble) {
  const isFile = /[^/]$/.test(scope);
  const files = [...project.files.values()].filter(
      file => isFile ? file.name === scope : file.name.startsWith(scope));
  const lists = isFile ? ['functions'] : ['folders', 'files', 'functions'];
  const list = lists.includes(route().list) ? route().list : files.length === 1 ? 'functions' : lists[0];
  const table = sortableTable(rowsOf(list, files, commonFolder(files)), list);
  let timer;
  const applyFilter = () => {
    clearTimeout(timer);
    if (!filter.isConnected) return;
    amendRoute({filter: filter.value});
    table.draw();
  };
  const filter = h('input', {
    id: 'filter', type: 'search', value: route().filter, placeholder: 'Filter by name',
    'aria-label': 'Filter by name',
    oninput() {
      clearTimeout(timer);
      timer = setTimeout(applyFilter, TYPING_PAUSE_MS);
    },
    onkeydown(event) {
      if (event.key !== 'Enter' && event.key !== 'ArrowDown') return;
      event.preventDefault();
      event.stopPropagation();
      applyFilter();
      const first = table.holder.querySelector('tbody a');
      if (event.key === 'Enter') first?.click();
      else first?.focus();
    },
  });
  const tab = name => h('a.tab', {href: address({...route(), list: name}),
                                  'aria-current': name === list && 'page'}, name);
  return h('div.overview', {tabindex: -1},
           preamble.caveats && h('pre.caveats', {tabindex: 0}, preamble.caveats),
           totals(summarize('', '', functionsIn(files)).tallies),
           h('nav.tabs', lists.map(tab), filter), table.holder, h('p.quiet', preamble.origin));
}

function moveInTable(step) {
  const links = [...document.querySelectorAll('.figures tbody a, .table .more:not([hidden])')];
  links[Math.max(0, links.indexOf(document.activeElement) + step)]?.focus();
}
