// Numbered calls and their answers as JSON, which both browsers' protocols have in common.
import { EventEmitter, once } from "node:events";

export class Calls {
  #count = 0;
  #messages = new EventEmitter();

  constructor(send) {
    this.send = send;
  }

  receive(text) {
    const message = JSON.parse(text);
    this.#messages.emit(message.id ?? message.method, message);
  }

  event(method) {
    return once(this.#messages, method);
  }

  async call(method, params = {}, more = {}) {
    const id = ++this.#count;
    this.send(JSON.stringify({ id, method, params, ...more }));
    const [answer] = await once(this.#messages, id);
    if (answer.error) throw new Error(`${method}: ${answer.message ?? answer.error.message}`);
    return answer.result;
  }
}
