// The annotated source: one page of a file, with a line selected.

const BLOCK_LINES = 100; // a block is filled when it comes near the screen
const LINE_BYTES_SHOWN = 2000;
const CHARACTER = new RegExp('[\\xc2-\\xdf][\\x80-\\xbf]|[\\xe0-\\xef][\\x80-\\xbf]{2}|' +
                             '[\\xf0-\\xf4][\\x80-\\xbf]{3}|[^\\t -~]', 'g');
const TOKEN = new RegExp(
    '(/\\*.*?(?:\\*/|$)|//.*)|("(?:[^"\\\\]|\\\\.)*"|\'(?:[^\'\\\\]|\\\\.)*\')|' +
    '(^\\s*#\\s*\\w+|\\b(?:if|else|while|do|for|switch|case|default|goto|break|continue|return)\\b)',
    'gs');
const TOKEN_CLASSES = [null, 'comment', 'string', 'keyword'];

/** Spells what is not text as \xNN, also the controls that would reorder a line. */
function printable(bytes) {
  return bytes.replace(CHARACTER, sequence => {
    try {
      const character = decode(sequence);
      if (!/[\p{Cc}\p{Bidi_Control}]/u.test(character)) return character;
    } catch {
      // It is not UTF-8.
    }
    return [...sequence].map(
        byte => `\\x${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`).join('');
  });
}

/** Gives each line the ranges of its comments, strings and keywords. */
function findTokens(page) {
  let isInComment = false;
  for (const number of page.numbers) {
    const line = page.lines.get(number);
    const prefix = isInComment ? '/*' : '';
    line.tokens = [];
    isInComment = false;
    for (const match of (prefix + (line.texts[0] ?? '')).matchAll(TOKEN)) {
      const start = match.index - prefix.length;
      line.tokens.push({start: Math.max(start, 0), end: start + match[0].length,
                        name: TOKEN_CLASSES[match.findLastIndex(Boolean)]});
      isInComment = match[0].startsWith('/*') && !match[0].slice(2).endsWith('*/');
    }
  }
}

/** The bytes of `text` if it stands at the column, whatever the spacing; else the word there. */
function rangeAt(bytes, column, text, name) {
  const start = column - 1;
  let end = start;
  for (const character of text.replace(/\s/g, '')) {
    while (/\s/.test(bytes[end] ?? '')) end++;
    if (end >= bytes.length) break;
    if (bytes[end++] === character) continue;
    end = start + /^(\w+|.?)/s.exec(bytes.slice(start, start + 200))[0].length;
    break;
  }
  return {start, end, name};
}

/** A place is often that of an operator or a call, so this takes the name that is nearest to it. */
function nameNear(bytes, column, name) {
  const distance = ({index}) => Math.max(index - (column - 1), column - 1 - index - name.length);
  const pattern = new RegExp(`\\b${name.replace(/\W/g, '\\$&')}\\b`, 'g');
  const [nearest] = [...bytes.matchAll(pattern)].sort((a, b) => distance(a) - distance(b));
  return nearest ? [{start: nearest.index, end: nearest.index + name.length, name: 'spot'}] : [];
}

function markedText(bytes, ranges) {
  const classes = new Array(bytes.length).fill('');
  for (const {start, end, name} of ranges)
    for (let i = Math.max(start, 0); i < Math.min(end, bytes.length); i++) classes[i] += `.${name}`;
  const parts = [];
  for (let start = 0, end = 1; start < bytes.length; start = end++) {
    const continues = () => classes[end] === classes[start] || /[\x80-\xbf]/.test(bytes[end]);
    while (end < bytes.length && continues()) end++;
    const text = printable(bytes.slice(start, end));
    parts.push(classes[start] ? h(`span${classes[start]}`, text) : text);
  }
  return parts;
}

/** Takes "3,7-9", and returns a test for a line's number. */
function lineSet(list = '') {
  const ranges = list.split(',').filter(Boolean).map(range => range.split('-').map(Number));
  return line => ranges.some(([first, last = first]) => first <= line && line <= last);
}

const lineTally = (line, criteria) => sumTallies(criteria.map(name => line.tallies[name]));

class SourceView {
  constructor(page) {
    Object.assign(this, {page, criteria: chosenCriteria(), columns: criterionColumns(),
                         rows: new Map(), blocks: [], highlight: null});
    this.isMarked = lineSet(route().mark);
    findTokens(page);
    this.listing = h(page.hasCounts ? 'div.listing.counted' : 'div.listing',
                     {tabindex: 0, role: 'listbox', 'aria-label': `Source of ${page.file.name}`});
    this.inspector = h('aside', {tabindex: -1, 'aria-label': 'The selected line'});
    const watcher = new IntersectionObserver(
        entries => entries.forEach(entry => entry.isIntersecting && this.fillBlock(entry.target)),
        {root: this.listing, rootMargin: '1000px'});
    for (let i = 0; i < page.numbers.length; i += BLOCK_LINES) {
      const numbers = page.numbers.slice(i, i + BLOCK_LINES);
      const block = h('div', {style: `min-height:calc(${numbers.length} * var(--line))`});
      this.blocks.push(Object.assign(block, {numbers}));
      watcher.observe(block);
    }
    // Up to a size, all lines are there at once, so that the browser can search and print them.
    if (page.numbers.length <= 20 * BLOCK_LINES) this.blocks.forEach(block => this.fillBlock(block));
    const host = page.file.host;
    fill(this.listing, host && h('p.turn', `The lines that #line gives this name in ${host}.`),
         this.pageLink(-1, 'Earlier lines'), this.blocks, this.pageLink(1, 'Later lines'));
    this.element = h('div.source', this.listing, this.inspector);
  }

  pageLink(step, label) {
    const {file, number} = this.page;
    if (file.pages[number + step] === undefined) return null;
    const line = step > 0 ? file.pages[number + 1] : file.pages[number] - 1;
    return h('p.turn', h('a', {href: address({...route(), line})}, label),
             ` (page ${number + step + 1} of ${file.pages.length})`);
  }

  fillBlock(block) {
    if (!block.firstChild) block.append(...block.numbers.map(number => this.row(number)));
  }

  code(line) {
    if (line.texts.length === 0) return h('span.comment', '(no compiled text has this number)');
    if (line.texts.length > 1) return line.texts.map(printable).join('\n');
    const whole = line.texts[0];
    const bytes = line.isWhole ? whole : whole.slice(0, LINE_BYTES_SHOWN);
    const ranges = line.tokens.concat(
        line.conditions.filter(each => each.status !== 'covered' && each.at.column > 0)
            .map(each => rangeAt(bytes, each.at.column, each.text, `gap.${each.status}`)),
        (this.highlight?.spots ?? [])
            .filter(({at}) => this.page.has(at) && at.line === line.number)
            .flatMap(spot => nameNear(bytes, spot.at.column, spot.text)));
    const showRest = () => {
      line.isWhole = true;
      this.redraw(line.number);
    };
    return [markedText(bytes, ranges), bytes.length < whole.length &&
        h('button.more', {onclick: showRest}, plural(whole.length - bytes.length, 'more byte'))];
  }

  /** Code that never ran says enough by its sign. */
  badges(line, state) {
    if (state === 'open') return null;
    return this.columns.filter(name => line.tallies[name]?.covered < line.tallies[name]?.total)
        .map(name => h(this.criteria.includes(name) ? 'span' : 'span.quiet',
                       `${name} ${fraction(line.tallies[name])}`,
                       line.tallies[name].unmeasured > 0 && '?'));
  }

  row(number) {
    const line = this.page.lines.get(number);
    const state = stateOf(lineTally(line, this.criteria));
    const isLit = this.isMarked(number) || line?.isSliced || this.highlight?.lines.has(number);
    const roles = (this.highlight?.spots ?? [])
        .filter(({at}) => this.page.has(at) && at.line === number).map(spot => spot.role);
    const row = h(
        `div.row.${state}${isLit ? '.lit' : ''}`,
        {id: `line-${number}`, role: 'option', 'aria-selected': String(number === this.selected),
         onclick: () => number !== this.selected && this.select(number)},
        h('span.line-number', number),
        this.page.hasCounts && h('span.count', {title: 'Executions, by gcov'}, line.count),
        sign(state), h('span.code', this.code(line)),
        h('span.badges', roles.map(role => h('b', role)), !roles.length && this.badges(line, state)));
    this.rows.set(number, row);
    return row;
  }

  redraw(number) { this.rows.get(number)?.replaceWith(this.row(number)); }

  /** Lights {lines: a Set of numbers, spots: [{at, text, role}]}, or with null nothing. */
  light(highlight) {
    const touched = [this.highlight, highlight].flatMap(
        each => each ? [...each.lines, ...each.spots.map(spot => spot.at.line)] : []);
    this.highlight = highlight;
    new Set(touched).forEach(number => this.redraw(number));
  }

  reveal(number, block) {
    const index = this.page.numbers.indexOf(number);
    if (index < 0) return;
    this.fillBlock(this.blocks[Math.floor(index / BLOCK_LINES)]);
    const row = this.rows.get(number);
    const [inner, outer] = [row, this.listing].map(each => each.getBoundingClientRect());
    if (inner.top < outer.top || inner.bottom > outer.bottom) row.scrollIntoView({block});
  }

  select(wanted, block = 'nearest') {
    const number = this.page.numbers.find(each => each >= wanted) ?? this.page.numbers.at(-1);
    this.rows.get(this.selected)?.setAttribute('aria-selected', 'false');
    this.selected = number;
    this.light(null);
    this.reveal(number, block);
    this.rows.get(number).setAttribute('aria-selected', 'true');
    this.listing.setAttribute('aria-activedescendant', `line-${number}`);
    fill(this.inspector, inspect(this, this.page.lines.get(number)));
    // Browsers limit how often the address may change, and a held key would exceed that.
    // An address that changed meanwhile names the next view, and stays.
    const shown = location.hash;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => location.hash === shown && amendRoute({line: number}), 150);
  }

  /** Goes to the nearest line in the direction that passes the test, on any page of the file. */
  async seek(step, test, block) {
    const {file} = this.page;
    for (let page = this.page; ; page = await loadPage(file, page.number + step)) {
      const ordered = step > 0 ? page.numbers : [...page.numbers].reverse();
      const found = ordered.find(number => (number - this.selected) * step > 0 && test(page, number));
      if (found !== undefined) {
        if (page === this.page) this.select(found, block);
        else location.hash = address({...route(), line: found});
        return true;
      }
      if (file.pages[page.number + step] === undefined) return false;
    }
  }

  move(step) { return this.seek(step, () => true); }

  /** A run of lines that never ran is one stop. */
  async moveToGap(step) {
    const tallyAt = (page, number) => lineTally(page.lines.get(number), this.criteria);
    const startsGap = (page, number) => {
      if (gapCount(tallyAt(page, number)) === 0) return false;
      const line = page.lines.get(number);
      const before = page.numbers.findLast(each => each < number && tallyAt(page, each).total > 0);
      return before === undefined || line.tallies.function ||
             [before, number].some(each => stateOf(tallyAt(page, each)) !== 'open');
    };
    if (!await this.seek(step, startsGap, 'center'))
      announce(`No ${step > 0 ? 'later' : 'earlier'} gap in this file.`);
  }
}
