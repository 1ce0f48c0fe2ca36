/**
 * A dev server with no dependencies: `node app.cjs PORT`. It says whose it is, echoes on a
 * WebSocket, and does what its paths name.
 */
export const SAMPLE_APP = String.raw`
const { createHash } = require('node:crypto');
const name = process.env.LAZY_TASK ?? 'host';
let cuts = 0;
const headersOf = (url) => JSON.parse(url.searchParams.get('headers') ?? '[]');
const server = require('node:http').createServer((request, response) => {
  const url = new URL(request.url, 'http://app');
  switch (url.pathname) {
    case '/':
      response.setHeader('Content-Type', 'text/html');
      return response.end('<!doctype html><title>app</title><h1>The app of ' + name + '</h1>');
    case '/headers':
      response.sendDate = false;
      response.writeHead(200, 'Fine', [...headersOf(url).flat(), 'Content-Type', 'application/json']);
      return response.end(JSON.stringify(request.headers));
    case '/echo':
      response.flushHeaders();
      return request.pipe(response);
    case '/endless':
      response.once('close', () => cuts++);
      return response.write('more to come');
    case '/cuts':
      return response.end(String(cuts));
    case '/half':
      return response.write('half', () => request.socket.destroy());
    case '/refuse':
      return response.writeHead(413).end('too much');
    case '/quit':
      return response.end('bye', () => process.exit());
    default:
      response.writeHead(404).end();
  }
});
server.on('upgrade', (request, socket) => {
  const url = new URL(request.url, 'http://app');
  const extra = headersOf(url).map((header) => header.join(': ') + '\r\n').join('');
  socket.on('error', () => {}).on('end', () => socket.end());
  if (url.pathname === '/closed') return socket.end('HTTP/1.1 403 Forbidden\r\n' + extra + '\r\n');
  const key = request.headers['sec-websocket-key'] + '258EAFA5-E914-47DA-95CA-C5AB0DC85B11';
  const accept = createHash('sha1').update(key).digest('base64');
  socket.write('HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n' +
    'Sec-WebSocket-Accept: ' + accept + '\r\n' + extra + '\r\n');
  // Short text frames only.
  socket.on('data', (frame) => {
    if (frame[0] !== 0x81) return socket.end(Buffer.from([0x88, 0]));
    const text = frame.subarray(6).map((byte, at) => byte ^ frame[2 + (at % 4)]).toString();
    const reply = Buffer.from(text === 'cookie?' ? request.headers.cookie ?? '' : name + ' heard ' + text);
    socket.write(Buffer.concat([Buffer.from([0x81, reply.length]), reply]));
  });
});
server.listen(Number(process.argv[2]), '127.0.0.1', () => console.log('Serving on ' + server.address().port));
`;

/** The path at which the app answers with these headers, and with the request's own as JSON. */
export const withHeaders = (headers: string[][], path = '/headers') =>
  `${path}?headers=${encodeURIComponent(JSON.stringify(headers))}`;
