// The panel beside the source, which tells all about the selected line and its function.

const GAPS_LISTED = 12; // as in lines.c

const variantOf = ({owner}) => owner.name.includes(' ') && h('span.quiet', ` in ${owner.name}`);

function functionsAt(page, line) {
  return page.functions.filter(
      each => line.functions.has(each) ||
          (each.file === page.file && each.at.line <= line.number && line.number <= each.lastLine));
}

function tallyList(tallies, criteria) {
  return h('ul.tallies', criteria.filter(name => tallies[name]?.total).map(name => h(
      'li', {title: breakdown(tallies[name])}, sign(stateOf(tallies[name])), `${name} `,
      h('span.quiet', fraction(tallies[name])))));
}

function justificationNote({category, reason, author, approver, flaw}) {
  return h('p.reason', flaw && h('b', `This justification does not count: ${flaw}. `), reason,
           h('span.quiet', ` (${category}; by ${author}`, approver && `, approved by ${approver}`, ')'));
}

/** Criteria share obligations, so one gap may have come under several. */
function gapSection(line) {
  const wanted = new Set([...chosenCriteria(), ...criterionColumns()]);
  const keyOf = gap => [gap.owner.name, gap.at.column, gap.status, gap.text].join('\t');
  const gaps = [...new Map(line.gaps.map(gap => [keyOf(gap), gap])).values()];
  const wantedKeys = new Set(line.gaps.filter(gap => wanted.has(gap.criterion)).map(keyOf));
  const isMain = gap => wantedKeys.has(keyOf(gap)) || gap.justification;
  const list = some => someOf('ul.verdicts', some, 20, gap => h(
      'li', sign(gap.status),
      h('div', h('b', `${STATE_NAMES[gap.status]}: `), words(gap.text), variantOf(gap),
        gap.at.column > 0 && h('span.quiet', ` column ${gap.at.column}`),
        gap.justification && justificationNote(gap.justification))));
  const others = gaps.filter(gap => !isMain(gap));
  const cut = project.criteria.filter(name => {
    const listed = line.gaps.filter(gap => gap.criterion === name).length;
    return listed >= GAPS_LISTED && listed < line.tallies[name].total - line.tallies[name].covered;
  });
  return [list(gaps.filter(isMain)),
          others.length > 0 && fold(`${plural(others.length, 'gap')} under other criteria`, () => list(others)),
          cut.map(name => h('p.quiet', `Only the first are listed under ${name}; `,
                            h('code', `structcov explain --criterion=${name}`), ' lists every gap.'))];
}

function functionSection(view, owner) {
  return h('section.function',
           h('h3', 'Function ', h('a', {href: addressOfPlace(owner.at)}, h('code', owner.name)),
             owner.complexity && h('span.quiet', ` complexity ${owner.complexity}`)),
           tallyList(owner.tallies, criterionColumns()),
           owner.variables.length > 0 && fold(
               plural(owner.variables.length, 'variable'),
               () => owner.variables.map(each => variableFold(view, each, each.pairs))));
}

function inspect(view, line) {
  const owners = functionsAt(view.page, line);
  const by = line.tallies.statement?.by ?? line.tallies.function?.by;
  const drawn = owners.filter(owner => owner.picture);
  return [
    h('div.facts',
      h('section',
        h('h2', `Line ${line.number}`, isShown(by) && h('span.quiet', ' reached by ', testName(by))),
        Object.keys(line.tallies).length === 0 && h('p.quiet', 'No obligation is on this line.'),
        line.texts.length > 1 && h('p', '#line gives this number to several lines. All are shown.'),
        tallyList(line.tallies, [...new Set([...criterionColumns(), ...view.criteria])]),
        gapSection(line), line.notes.map(note => h('p.quiet', words(note)))),
      someOf('div', [...line.decisions], 10, decisionSection), flowSection(view, line),
      someOf('div', owners, 10, owner => functionSection(view, owner))),
    drawn.length > 0 && h('figure', {tabindex: 0}, drawn.map(picture),
                          h('figcaption.quiet', 'Dashed: not covered. Thick: the chosen du-path.')),
  ];
}
