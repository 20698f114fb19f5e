// Loads the records that report/html/ writes, and turns them into objects.
'use strict';

const DATA_FOLDER = document.currentScript.src.replace(/[^/]*$/, '');
const STATUSES = ['covered', 'justified', 'unmeasured', 'open'];
const PAGES_KEPT = 6;
const utf8 = new TextDecoder('utf-8', {fatal: true, ignoreBOM: true});
const project = {criteria: [], criterionNames: [], tests: [], files: new Map(), functions: []};

/** Takes a string with one character for each byte. */
function decode(bytes) {
  if (!/[\x80-\xff]/.test(bytes)) return bytes;
  const array = new Uint8Array(bytes.length);
  for (let i = 0; i < bytes.length; i++) array[i] = bytes.charCodeAt(i);
  return utf8.decode(array);
}

/** Called by each data script. */
function receive(records, source) {
  document.currentScript.data = {records: decode(atob(records)), source: atob(source)};
}

function load(name) {
  return new Promise((resolve, reject) => {
    const script = document.createElement('script');
    script.src = DATA_FOLDER + name;
    script.onload = script.onerror = () => {
      script.remove();
      if (script.data) resolve(script.data);
      else reject(new Error(`Cannot load ${script.src}. Reload if the report was written again.`));
    };
    document.head.append(script);
  });
}

class Fields {
  constructor(line) {
    this.fields = line.split('\t');
    this.next = 0;
  }
  text() { return this.fields[this.next++]; }
  number() {
    const field = this.text();
    return field === '' ? null : Number(field);
  }
  rest() { return this.fields.slice(this.next).map(Number); }
  status() { return STATUSES[this.number()]; }
  criterion() { return project.criterionNames[this.number()]; }
  place() { return {file: this.number(), line: this.number(), column: this.number()}; }
  vector() { return {values: this.text(), outcome: this.number(), by: this.number()}; }
  tally() {
    return {covered: this.number(), justified: this.number(), unmeasured: this.number(),
            total: this.number()};
  }
}

function readRecords(records, readers) {
  for (const line of records.split('\n').slice(1)) {
    const fields = new Fields(line);
    readers[fields.text()](fields);
  }
}

const openCount = tally => tally.total - tally.covered - tally.justified - tally.unmeasured;
const gapCount = tally => tally.total - tally.covered - tally.justified;

function sumTallies(tallies) {
  const sum = {covered: 0, justified: 0, unmeasured: 0, total: 0};
  for (const tally of tallies) {
    if (!tally) continue;
    sum.covered += tally.covered;
    sum.justified += tally.justified;
    sum.unmeasured += tally.unmeasured;
    sum.total += tally.total;
  }
  return sum;
}

async function loadSummary() {
  readRecords((await load('summary.js')).records, {
    criterion(f) { project.criteria.push(project.criterionNames[f.number()] = f.text()); },
    test(f) { project.tests.push(f.text()); },
    file(f) {
      const file = {id: f.number(), name: f.text(), host: f.text(), pages: f.rest(), functions: []};
      project.files.set(file.id, file);
    },
    function(f) {
      const added = {name: f.text(), at: f.place(), lastLine: f.number(), complexity: f.number()};
      added.tallies = Object.fromEntries(project.criteria.map(name => [name, f.tally()]));
      added.file = project.files.get(added.at.file);
      added.file.functions.push(added);
      project.functions.push(added);
    },
  });
}

const pageNumberOf = (file, line) => file.pages.findLastIndex(first => first <= line);

/** Some lines of a file. `lines` holds what is known of each, by number. */
class Page {
  constructor(file, number, data) {
    Object.assign(this, {file, number, lines: new Map(), functions: [], hasCounts: false});
    const numbering = new Map();
    readRecords(data.records, {
      numbering: f => numbering.set(f.number(), f.number()),
      sliced: f => { this.line(f.number()).isSliced = true; },
      count: f => {
        this.line(f.number()).count = f.text();
        this.hasCounts = true;
      },
      ...this.functionReaders(),
    });
    let line = 0;
    data.source.split('\n').slice(0, -1).forEach((bytes, index) => {
      line = numbering.get(index) ?? line + 1;
      const texts = this.line(line).texts;
      if (!texts.includes(bytes)) texts.push(bytes);
    });
    this.numbers = [...this.lines.keys()].sort((a, b) => a - b);
  }

  line(number) {
    if (!this.lines.has(number))
      this.lines.set(number, {number, texts: [], tallies: {}, gaps: [], notes: [], conditions: [],
                              decisions: new Set(), functions: new Set()});
    return this.lines.get(number);
  }

  has(at) { return at.file === this.file.id && pageNumberOf(this.file, at.line) === this.number; }

  /** Returns the line of one of the function's places, or nothing if it is on another page. */
  lineAt(at, owner) {
    if (!this.has(at)) return undefined;
    const line = this.line(at.line);
    line.functions.add(owner);
    return line;
  }

  functionReaders() {
    let owner, gap, decision, condition, variable, pair;
    return {
      function: f => this.functions.push(
          owner = {...project.functions[f.number()], nodes: [], edges: [], variables: []}),
      line: f => {
        const criterion = f.criterion();
        const line = this.lineAt({file: f.number(), line: f.number()}, owner);
        if (!line) return;
        const earlier = line.tallies[criterion];
        line.tallies[criterion] = sumTallies([earlier, f.tally()]);
        line.tallies[criterion].by = f.number() ?? earlier?.by;
      },
      gap: f => {
        gap = {criterion: f.criterion(), at: f.place(), status: f.status(), text: f.text(), owner};
        this.lineAt(gap.at, owner)?.gaps.push(gap);
      },
      justification: f => gap.justification = {
        category: f.text(), reason: f.text(), author: f.text(), approver: f.text(), flaw: f.text()},
      note: f => this.lineAt(f.place(), owner)?.notes.push(`\`${f.text()}\`: ${f.text()}`),
      decision: f => {
        decision = {at: f.place(), text: f.text(), vectorCount: f.number(), missing: f.text(),
                    owner, vectors: [], conditions: []};
        this.lineAt(decision.at, owner)?.decisions.add(decision);
      },
      vector: f => decision.vectors.push(f.vector()),
      condition: f => {
        condition = {at: f.place(), text: f.text(), label: f.text(), expansion: f.text(),
                     status: f.status(), isShownUnderMasking: f.number(), halves: []};
        condition.label ||= condition.text;
        decision.conditions.push(condition);
        const line = this.lineAt(condition.at, owner);
        line?.decisions.add(decision);
        line?.conditions.push(condition);
      },
      half: f => condition.halves.push(f.vector()),
      hindrance: f => condition.hindrance = f.text(),
      node: f => owner.nodes.push({at: f.place(), lastLine: f.number(), status: f.status()}),
      edge: f => owner.edges.push(
          {from: f.number(), to: f.number(), status: f.status(), choice: f.text()}),
      variable: f => owner.variables.push(
          variable = {name: f.text(), isApproximate: f.number(), pairs: [], owner}),
      pair: f => variable.pairs.push(pair = {
        definition: f.place(), use: f.place(), definitionNode: f.number(), useNode: f.number(),
        edge: f.number(), status: f.status(), by: f.number(), text: f.text(), paths: [], variable}),
      path: f => pair.paths.push({status: f.status(), by: f.number(), edges: f.rest().reverse()}),
      paths: f => pair.tally = f.tally(),
      picture: f => owner.picture = f.text(),
    };
  }
}

const recentPages = new Map();

async function loadPage(file, number) {
  const name = `${file.id}-${number}.js`;
  const page = recentPages.get(name) ?? new Page(file, number, await load(name));
  recentPages.delete(name);
  recentPages.set(name, page);
  if (recentPages.size > PAGES_KEPT) recentPages.delete(recentPages.keys().next().value);
  return page;
}
