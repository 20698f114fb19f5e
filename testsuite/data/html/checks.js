// What a reader sees in the reports that e2e/html_browser.sh wrote.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const browse = require('./browser.js');

const ODD = `#file=${encodeURIComponent('a&<b>#.c')}`;
const SELECTED = '.row[aria-selected=true]';

async function figuresAgreeWithJson(browser) {
  const {totals} = JSON.parse(fs.readFileSync('examples/report.json'));
  await browser.open('examples/html');
  await browser.sees('.caveats', 'brake_test.c is not measured');
  await browser.tabTo('criteria');
  await browser.press('Enter');
  await browser.sees('.totals');
  const cells = await browser.texts('.totals :is(td, [scope=row])');
  const byLines = await browser.evaluate(`(async () => {
    const pages = await Promise.all([...project.files.values()].map(file => loadPage(file, 0)));
    const lines = pages.flatMap(page => [...page.lines.values()]);
    return Object.fromEntries(project.criteria.map(
        name => [name, sumTallies(lines.map(line => line.tallies[name]))]));
  })()`);
  for (const [name, {covered, justified, unmeasured, total}] of Object.entries(totals)) {
    const row = cells.slice(cells.indexOf(name) + 1).map(Number);
    assert.deepEqual([row[0], row[1], row[2], row[4]], [covered, justified, unmeasured, total], name);
    assert.deepEqual(byLines[name], {covered, justified, unmeasured, total}, name);
  }
}

async function sortsAndFindsByKeyboard(browser) {
  await browser.open('examples/html');
  assert.deepEqual(await browser.texts('tbody a'), ['brake/', 'average/']);
  await browser.tabTo('functions');
  await browser.press('Enter');
  await browser.sees('tbody a', 'slip_percent');
  await browser.tabTo('complexity');
  await browser.press('Enter');
  assert.deepEqual(await browser.texts('tbody a'), ['brake_pressure', 'average', 'slip_percent']);
  assert.deepEqual(await browser.texts('tbody td:nth-child(3)'), ['5', '3', '2']);
  await browser.press('Enter');
  assert.deepEqual(await browser.texts('tbody a'), ['slip_percent', 'average', 'brake_pressure']);
  await browser.press('/', ...'press', 'Enter');
  await browser.sees(SELECTED, 'int brake_pressure');
}

async function tellsTheMissingVector(browser) {
  await browser.open('examples/html', '#file=src/brake/brake.c&line=1&mark=7-8,13');
  assert.deepEqual(await browser.texts('.lit .line-number'), ['7', '8', '13']);
  await browser.press('n');
  await browser.sees(`${SELECTED} .sign`, '◐');
  assert.deepEqual(await browser.texts(`${SELECTED} .gap`), ['speed > 200']);
  assert.deepEqual(await browser.texts(`${SELECTED} .count`), ['4']);
  assert.deepEqual(await browser.texts('.need'),
                   ['need N1 slip > 20 false, speed > 200 true, pedal true → true']);
  assert.deepEqual(await browser.texts('.vectors td.needed'), ['F', 'T', 'T', 'T']);
  await browser.sees('.verdicts li', 'test “skidding”');
  await browser.press('n');
  await browser.sees('.notice', 'No later gap');
  await browser.press('?');
  await browser.sees('dialog[open]', 'Keys');
  await browser.press('Escape', 'u');
  await browser.sees('tbody a', 'slip_percent');
}

async function lightsADuPath(browser) {
  await browser.open('examples/html', '#file=src/average/average.c&line=19');
  await browser.press('Enter');
  await browser.tabTo('need');
  assert.deepEqual(await browser.texts('.lit .line-number'),
                   ['9', '10', '11', '12', '13', '14', '18', '19']);
  assert.deepEqual(await browser.texts('.spot'), ['total', 'total']);
  await browser.sees('svg .node.lit', 'count != 0');
  await browser.press('Escape', 'j');
  await browser.sees(SELECTED, 'else');
  assert.deepEqual(await browser.texts('.lit'), []);
}

async function keepsTextAsText(browser) {
  await browser.open('odd/html', `${ODD}&line=1`);
  assert.deepEqual(await browser.texts('#line-1 .code'), [
    'int odd(int a) { /* café \\xE9 </script><img src=x> */ return a > 0 && a < 9; }']);
  assert.deepEqual(await browser.texts('#line-1 .gap'), ['a > 0', 'a < 9']);
  await browser.sees('.test', '<img src=x>');
  await browser.press('j', 'j');
  await browser.sees('.vectors th', 'a < 7');
  await browser.sees('#line-4 .more', 'more bytes');
  await browser.press('j', 'j');
  await browser.sees(`${SELECTED} .sign`, 'J');
  await browser.sees('.reason', '<img src=x> is spare');
  await browser.sees('.tallies', 'statement 0/1');
  assert.deepEqual(await browser.texts('img'), []);
}

async function followsPagesAndLineDirectives(browser) {
  await browser.open('odd/html', `${ODD}&line=5`);
  assert.deepEqual(await browser.texts('#line-5009'), []);
  await browser.press('n');
  await browser.sees(SELECTED, '5009✗int late');
  await browser.press('p');
  await browser.sees(SELECTED, 'int both');
  await browser.open('odd/html', '#file=grammar.y');
  assert.deepEqual(await browser.texts('.line-number'), ['7', '2000000000']);
  await browser.sees(SELECTED, 'int far');
  await browser.open('odd/html', '#file=body.inc');
  await browser.sees(SELECTED, '✓return a + 1;');
}

browse(async browser => {
  for (const check of [figuresAgreeWithJson, sortsAndFindsByKeyboard, tellsTheMissingVector,
                       lightsADuPath, keepsTextAsText, followsPagesAndLineDirectives])
    await check(browser);
});
