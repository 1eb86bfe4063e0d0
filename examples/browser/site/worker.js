// Runs the WebAssembly module off the page's thread, so that a long search freezes nothing.

let loading = null;

async function load() {
  const response = await fetch("playground.wasm").catch(() => null);
  if (!response?.ok) throw new Error("playground.wasm did not load");
  return WebAssembly.instantiate(await response.arrayBuffer());
}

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
    postMessage(ask((await (loading ??= load())).instance.exports, data));
  } catch (error) {
    postMessage({ failure: error.message });
  }
};
