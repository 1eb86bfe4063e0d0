// Runs the WebAssembly module off the page's thread, so that a long search freezes nothing.

const loading = fetch("playground.wasm")
  .then((response) => response.arrayBuffer())
  .then((bytes) => WebAssembly.instantiate(bytes));

function ask({ memory, prepare, address, run }, request) {
  const bytes = new TextEncoder().encode(JSON.stringify(request));
  prepare(bytes.length);
  // Any call may grow the memory and so replace its buffer, which is therefore fetched last.
  const message = (length, start = address() >>> 0) => new Uint8Array(memory.buffer, start, length);
  message(bytes.length).set(bytes);
  return JSON.parse(new TextDecoder().decode(message(run() >>> 0)));
}

onmessage = async ({ data }) => {
  try {
    postMessage(ask((await loading).instance.exports, data));
  } catch (error) {
    postMessage({ fault: { message: `the search could not run (${error.message})` }, isBroken: true });
  }
};
