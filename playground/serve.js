// Serves the built page on this machine alone: node serve.js DIRECTORY PORT (0: any free port).
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';

const [directory, port] = process.argv.slice(2);

const FILES = new Map([
  ['/', ['index.html', 'text/html']],
  ['/style.css', ['style.css', 'text/css']],
  ['/main.js', ['main.js', 'text/javascript']],
  ['/sinew.wasm', ['sinew.wasm', 'application/wasm']],
]);

const server = createServer(async (request, response) => {
  const [name, type] = FILES.get(request.url?.split('?')[0] ?? '') ?? [];
  const body = name && (await readFile(join(directory, name)).catch(() => null));
  if (body)
    response.writeHead(200, { 'Content-Type': type, 'Cache-Control': 'no-cache' }).end(body);
  else response.writeHead(404).end();
});

server.on('error', (error) => {
  console.error(`${error.message}\nChoose another port with: ./dev playground serve PORT`);
  process.exitCode = 1;
});

server.listen(Number(port), '127.0.0.1', () => {
  const address = /** @type {import('node:net').AddressInfo} */ (server.address());
  console.log(`The playground is at http://127.0.0.1:${address.port}/ (Ctrl+C stops it)`);
});
