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
      const finish = (answer) => {
        resolve(answer);
        // A worker that has failed once is not used again.
        if (answer.failure) this.cancel();
        this.#drop = null;
      };
      this.#worker.onmessage = ({ data }) => finish(data);
      this.#worker.onerror = () => finish({ failure: "worker.js did not load" });
      this.#worker.postMessage(request);
    });
  }

  cancel() {
    if (!this.#drop) return;
    this.#drop();
    this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker.terminate();
    this.#worker = this.#drop = null;
  }
}
