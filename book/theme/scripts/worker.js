// Holds one instance of the WebAssembly module. book/playground/src/exports.rs is the other side.

/** @type {{ memory: WebAssembly.Memory, reserve(length: number): number, respond(): void }} */
let instance;

/** Pointers arrive as signed numbers. @param {number} start @param {number} length */
const bytesAt = (start, length) => new Uint8Array(instance.memory.buffer, start >>> 0, length);

/** @param {number} start @param {number} length */
function send(start, length) {
  postMessage(JSON.parse(new TextDecoder().decode(bytesAt(start, length))));
}

/** @param {Uint8Array} bytes */
function give(bytes) {
  bytesAt(instance.reserve(bytes.length), bytes.length).set(bytes);
}

/** The bits of 1/2π that only the sine of a huge argument needs. The module waits for them. */
function loadTable() {
  const request = new XMLHttpRequest();
  request.open("GET", "inverse-two-pi.bin", false);
  request.responseType = "arraybuffer";
  request.send();
  if (request.response.byteLength < 2 ** 19) throw new Error(`cannot load ${request.responseURL}`);
  give(new Uint8Array(request.response));
}

onmessage = ({ data: { module, request } }) => {
  try {
    instance ??= /** @type {typeof instance} */ (
      new WebAssembly.Instance(module, { worker: { send, loadTable } }).exports
    );
    give(new TextEncoder().encode(request));
    instance.respond();
  } catch (error) {
    postMessage({ crash: `the browser could not go on: ${error}` });
  }
};
