/** A worker that answers one request at a time. A new request ends the one before, however long that would take. */
export class Engine {
  #worker = null;
  #drop = null;

  /** Resolves to the answer, or to `null` if the request was dropped. */
  ask(request) {
    this.cancel();
    this.#worker ??= new Worker("worker.js");
    return new Promise((resolve) => {
      this.#drop = () => resolve(null);
      this.#worker.onmessage = ({ data }) => {
        resolve(data);
        // A module that has failed once is not used again.
        if (data.isBroken) this.cancel();
        this.#drop = null;
      };
      this.#worker.postMessage(request);
    });
  }

  cancel() {
    if (!this.#drop) return;
    this.#drop();
    this.#worker.onmessage = null;
    this.#worker.terminate();
    this.#worker = this.#drop = null;
  }
}
