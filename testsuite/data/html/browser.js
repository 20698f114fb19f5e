// Drives headless Chromium over its DevTools pipe.
'use strict';
const {spawn} = require('node:child_process');
const {once} = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const {pathToFileURL} = require('node:url');

const KEY_CODES = {Tab: 9, Enter: 13, Escape: 27, ArrowUp: 38, ArrowDown: 40};
const PATIENCE_MS = 60000;

class Browser {
  constructor() {
    this.profile = fs.mkdtempSync('chromium-');
    const flags = ['--headless', '--disable-gpu', '--disable-quic', '--no-first-run',
                   '--disable-background-networking', '--disable-component-update',
                   '--disable-sync', '--host-resolver-rules=MAP * ~NOTFOUND',
                   '--remote-debugging-pipe', `--user-data-dir=${this.profile}`];
    if (process.getuid() === 0) flags.push('--no-sandbox');
    this.process = spawn('chromium', flags, {stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe']});
    this.exited = once(this.process, 'exit');
    Object.assign(this, {waiting: [], errors: [], requests: []});
    let unread = '';
    this.process.stdio[4].setEncoding('utf8').on('data', text => {
      const messages = (unread + text).split('\0');
      unread = messages.pop();
      messages.forEach(message => this.receive(JSON.parse(message)));
    });
  }

  receive({id, method, params, result, error}) {
    if (method === 'Runtime.exceptionThrown')
      this.errors.push(params.exceptionDetails.exception.description);
    if (method === 'Network.requestWillBeSent') this.requests.push(params.request.url);
    if (error) this.waiting[id].reject(new Error(error.message));
    else this.waiting[id]?.resolve(result);
  }

  send(method, params) {
    return new Promise((resolve, reject) => {
      const id = this.waiting.push({resolve, reject}) - 1;
      this.process.stdio[3].write(`${JSON.stringify({id, method, params, sessionId: this.session})}\0`);
    });
  }

  async start(width, height) {
    const {targetId} = await this.send('Target.createTarget', {url: 'about:blank'});
    this.session = (await this.send('Target.attachToTarget', {targetId, flatten: true})).sessionId;
    await this.send('Runtime.enable');
    await this.send('Network.enable');
    await this.send('Emulation.setFocusEmulationEnabled', {enabled: true});
    await this.send('Emulation.setDeviceMetricsOverride',
                    {width, height, deviceScaleFactor: 1, mobile: false});
  }

  async evaluate(expression) {
    const {result, exceptionDetails} =
        await this.send('Runtime.evaluate', {expression, returnByValue: true, awaitPromise: true});
    if (exceptionDetails) throw new Error(exceptionDetails.exception.description);
    return result.value;
  }

  texts(selector) {
    return this.evaluate(
        `[...document.querySelectorAll(${JSON.stringify(selector)})].map(each => each.textContent)`);
  }

  /** Waits for an element that matches and has `part` in its text. */
  async sees(selector, part = '') {
    for (const end = Date.now() + PATIENCE_MS; ;) {
      const texts = await this.texts(selector);
      if (texts.some(text => text.includes(part))) return;
      if (Date.now() > end || this.errors.length > 0)
        throw new Error(`no ${selector} with "${part}" in ${JSON.stringify(texts)} ${this.errors}`);
      await new Promise(resolve => setTimeout(resolve, 20));
    }
  }

  async open(folder, hash = '') {
    await this.send('Page.navigate', {url: 'about:blank'});
    await this.send('Page.navigate', {url: pathToFileURL(path.join(folder, 'index.html')) + hash});
    await this.sees('.overview, .facts');
  }

  async press(...keys) {
    for (const key of keys) {
      const text = key === 'Enter' ? '\r' : key.length === 1 ? key : undefined;
      const event = {key, windowsVirtualKeyCode: KEY_CODES[key]};
      await this.send('Input.dispatchKeyEvent', {...event, type: 'keyDown', text});
      await this.send('Input.dispatchKeyEvent', {...event, type: 'keyUp'});
    }
  }

  async tabTo(part) {
    for (let i = 0; i < 100; i++) {
      await this.press('Tab');
      const [text] = await this.texts(':is(a, button, summary):focus');
      if (text?.includes(part)) return;
    }
    throw new Error(`Tab never reaches "${part}"`);
  }

  async screenshot(file) {
    fs.writeFileSync(file, (await this.send('Page.captureScreenshot')).data, 'base64');
  }
}

/** Runs `visit` with a browser, and fails if a page threw or asked for anything but a file. */
module.exports = async function browse(visit, width = 1280, height = 720) {
  const browser = new Browser();
  try {
    await browser.start(width, height);
    await visit(browser);
    const faults = [...browser.errors, ...browser.requests.filter(url => !url.startsWith('file:'))];
    if (faults.length > 0) throw new Error(faults.join('\n'));
  } finally {
    browser.session = undefined;
    browser.send('Browser.close');
    await browser.exited;
    fs.rmSync(browser.profile, {recursive: true, maxRetries: 10});
  }
};
