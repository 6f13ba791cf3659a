// Drives the built page in headless Chromium, served on localhost. Run by ./dev playground test.
// The tests are in one process, so that they share a browser and a page.
import './loading.js';
import './exhibits.js';
import './keyboard.js';
import './measured.js';
// Last, because it leaves the page at a phone's size.
import './phone.js';
