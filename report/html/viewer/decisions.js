// A decision as a table: a row for each condition, and a column for each vector.

const COLUMNS_SHOWN = 20;

/** Names the vectors that ran 1, 2, 3 and those that are needed N1, N2. */
function vectorColumns(decision) {
  const all = [...decision.vectors, ...decision.conditions.flatMap(each => each.halves)];
  const distinct = [...new Map(all.map(vector => [vector.values, vector])).values()];
  const named = (isNeeded, prefix) => distinct.filter(vector => (vector.by === null) === isNeeded)
      .map((vector, i) => [vector.values, {...vector, isNeeded, name: prefix + (i + 1)}]);
  return new Map([...named(false, ''), ...named(true, 'N')]);
}

function vectorTable(decision, columns) {
  const cell = (tag, column, ...rest) => h(column.isNeeded ? `${tag}.needed` : tag, ...rest);
  const row = (condition, index) => h(
      'tr', h('th', {scope: 'row'}, sign(condition.status), h('code', condition.label)),
      columns.map(column => {
        const value = column.values[index].replace('-', '–');
        const isHalf = condition.halves.some(half => half.values === column.values);
        return cell('td', column, isHalf ? h('b.half', value) : value);
      }));
  const title = column => column.isNeeded ? 'Still needed' : testName(column.by).textContent;
  return h('div.scrolls', h(
      'table.vectors',
      h('thead', h('tr', h('th', {scope: 'col'}, 'vector'),
                   columns.map(column => cell('th', column, {scope: 'col', title: title(column)},
                                              column.name)))),
      h('tbody', decision.conditions.map(row)),
      h('tfoot', h('tr', h('th', {scope: 'row'}, sign(''), 'outcome'),
                   columns.map(column => cell('td', column, column.outcome ? 'T' : 'F'))))));
}

function vectorInWords(decision, column) {
  const evaluated = decision.conditions.flatMap((condition, index) => {
    const value = {T: 'true', F: 'false'}[column.values[index]];
    return value ? [[h('code', condition.label), ` ${value}`]] : [];
  });
  return [evaluated.map((part, i) => [i > 0 && ', ', part]), ` → ${Boolean(column.outcome)}`];
}

function conditionVerdict(decision, condition, columns) {
  const halves = condition.halves.map(half => columns.get(half.values))
      .sort((a, b) => a.isNeeded - b.isNeeded);
  const label = h('code', condition.label);
  const expansion = condition.expansion && condition.expansion !== condition.label &&
      h('p.quiet', 'expands to ', h('code', condition.expansion));
  if (condition.status === 'covered') {
    const [a, b] = halves.map(half => [h('b', half.name), ' (', testName(half.by), ')']);
    return h('li', sign('covered'), h('div', label, ' is shown by ', a, ' and ', b, expansion));
  }
  const verdict = condition.status !== 'open' ? ` is ${STATE_NAMES[condition.status]}` :
      ' is not shown to decide the outcome' +
      (condition.isShownUnderMasking ? ' by unique cause, though it is under masking' : '');
  const advice = half => half.isNeeded ?
      h('p.need', h('b', `need ${half.name}`), ' ', vectorInWords(decision, half)) :
      h('p', h('b', `have ${half.name}`), ' from ', testName(half.by));
  return h('li', sign(condition.status),
           h('div', label, verdict, expansion, halves.map(advice),
             condition.hindrance && h('p', words(condition.hindrance))));
}

function decisionSection(decision) {
  const columns = vectorColumns(decision);
  const all = [...columns.values()];
  const needed = all.filter(column => column.isNeeded).slice(0, COLUMNS_SHOWN / 2);
  const seen = all.filter(column => !column.isNeeded).slice(0, COLUMNS_SHOWN - needed.length);
  const gapsFirst = [...decision.conditions].sort(
      (a, b) => (a.status === 'covered') - (b.status === 'covered'));
  const isCut = seen.length < decision.vectorCount || seen.length + needed.length < all.length;
  return h('section.decision', h('h3', 'Decision ', h('code', decision.text), variantOf(decision)),
           decision.missing && h('p', `The decision was never ${decision.missing}.`),
           vectorTable(decision, [...seen, ...needed]),
           isCut && h('p.quiet', `The table has ${seen.length} of the ` +
                      `${plural(decision.vectorCount, 'vector')} that ran, and ${needed.length} ` +
                      `of the ${all.filter(column => column.isNeeded).length} needed.`),
           someOf('ul.verdicts', gapsFirst, 20, each => conditionVerdict(decision, each, columns)));
}
