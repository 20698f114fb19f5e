// A function's variables, pairs and du-paths, lit in the source and on the flow graph.

function picture(owner) {
  const svg = new DOMParser().parseFromString(owner.picture, 'image/svg+xml').documentElement;
  svg.querySelectorAll('title').forEach(title => title.remove());
  owner.nodes.forEach((node, i) => svg.getElementById(`n${i}`).classList.add(node.status));
  owner.edges.forEach((edge, i) => svg.getElementById(`e${i}`).classList.add(edge.status));
  svg.setAttribute('role', 'img');
  svg.setAttribute('aria-label', `Flow graph of ${owner.name}`);
  return owner.drawn = svg;
}

function edgesOf(pair, path) { return pair.edge === null ? path.edges : [...path.edges, pair.edge]; }

/** A node that goes on after a jump spans the lines of the nodes that it jumps over. */
function linesOf(page, owner, node) {
  const inner = owner.nodes.filter(each => node.at.line < each.at.line && each.at.line < node.lastLine);
  const isSkipped = line => inner.some(each => each.at.line <= line && line <= each.lastLine);
  return node.at.file !== page.file.id ? [] : page.numbers.filter(
      line => line === node.at.line || line === node.lastLine ||
          (node.at.line < line && line < node.lastLine &&
           page.lines.get(line).functions.has(owner) && !isSkipped(line)));
}

/** Without a path, only the pair's two ends are lit. */
function lightFlow(view, pair, path) {
  const {owner, name} = pair.variable;
  const nodes = [pair.definitionNode, ...(path?.edges ?? []).map(e => owner.edges[e].to), pair.useNode];
  const lines = new Set([pair.definition, pair.use].filter(at => view.page.has(at)).map(at => at.line));
  (path ? nodes.slice(0, -1) : []).forEach((index, step) => {
    const first = step === 0 ? pair.definition.line : 0;
    const last = step === nodes.length - 2 ? pair.use.line : Infinity;
    for (const line of linesOf(view.page, owner, owner.nodes[index]))
      if (first <= line && line <= last) lines.add(line);
  });
  view.light({lines, spots: [{at: pair.definition, text: name, role: 'definition'},
                             {at: pair.use, text: name, role: 'use'}]});
  if (view.page.has(pair.use)) view.reveal(pair.use.line, 'center');
  owner.drawn?.querySelectorAll('.lit').forEach(part => part.classList.remove('lit'));
  const ids = [...nodes.map(n => `n${n}`), ...edgesOf(pair, path ?? {edges: []}).map(e => `e${e}`)];
  ids.forEach(id => owner.drawn?.getElementById(id).classList.add('lit'));
}

function flowButton(view, pair, path, ...content) {
  const light = () => lightFlow(view, pair, path);
  return h(path ? 'button.flow.path' : 'button.flow', {onfocus: light, onclick: light}, content);
}

function pathItem(view, pair, path) {
  const choices = edgesOf(pair, path).map(e => pair.variable.owner.edges[e].choice).filter(Boolean);
  return h('li', flowButton(
      view, pair, path, sign(path.status),
      h('span', path.status === 'open' && h('b', 'need '), words(choices.join(', ') || 'straight on'),
        path.by !== null && [' — ', testName(path.by)])));
}

function pairItem(view, pair) {
  const unlisted = pair.tally.total - pair.paths.length;
  const paths = [...pair.paths].sort((a, b) => (a.status === 'covered') - (b.status === 'covered'));
  const command = `structcov explain --criterion=all-du-paths ${pair.variable.owner.name.split(' ')[0]}`;
  return h('li',
           flowButton(view, pair, null, sign(pair.status),
                      h('span', 'from ', words(pair.text), pair.by !== null && [' — ', testName(pair.by)])),
           h('ul.paths', paths.map(path => pathItem(view, pair, path))),
           unlisted > 0 && h('p.quiet.paths', paths.length === 0 ?
               'The variable has too many du-paths to measure.' :
               [`${paths.length} of ${plural(pair.tally.total, 'du-path')} are shown, and ` +
                `${gapCount(pair.tally)} are gaps. `, h('code', command), ' lists every gap.']));
}

function variableFold(view, variable, pairs, isOpen) {
  const paths = sumTallies(pairs.map(pair => pair.tally));
  const covered = pairs.filter(pair => pair.status === 'covered').length;
  const gapsFirst = [...pairs].sort((a, b) => (gapCount(b.tally) > 0) - (gapCount(a.tally) > 0));
  return fold([sign(stateOf(paths)), h('code', variable.name), variantOf(variable),
               h('span.quiet', variable.isApproximate ? ' (approximate)' : '',
                 ` pairs ${covered}/${pairs.length}, du-paths ${fraction(paths)}`)],
              () => someOf('ul.pairs', gapsFirst, 20, pair => pairItem(view, pair)), isOpen);
}

/** The pairs that begin or end on the line. */
function flowSection(view, line) {
  const isHere = at => at.file === view.page.file.id && at.line === line.number;
  const found = functionsAt(view.page, line).flatMap(owner => owner.variables)
      .map(variable => [variable, variable.pairs.filter(each => isHere(each.use) || isHere(each.definition))])
      .filter(([, pairs]) => pairs.length > 0);
  const first = line.decisions.size === 0 &&
      found.find(([, pairs]) => pairs.some(pair => gapCount(pair.tally) > 0));
  return found.length > 0 && h('section.data-flow', h('h3', 'Data flow on this line'),
                               found.map(each => variableFold(view, ...each, each === first)));
}
