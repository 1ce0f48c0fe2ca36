import type { ApiCall, ApiReply } from './dialect';

type Outcome = ApiReply | 'drop';

interface Fault {
  calls: RegExp;
  times: number;
  act(answer: () => ApiReply): Outcome | Promise<Outcome>;
}

/** Trouble on the way to an API. `calls` is matched against the likes of `PUT /api/v3/repos/…`. */
export class Faults {
  private faults: Fault[] = [];

  /** The forge does nothing, and answers this. */
  answer(calls: RegExp, reply: ApiReply, times = 1) {
    this.faults.push({ calls, times, act: () => reply });
  }

  /** The connection breaks before the forge has done anything. */
  dropRequest(calls: RegExp, times = 1) {
    this.faults.push({ calls, times, act: () => 'drop' });
  }

  /** The forge does what was asked, and then the connection breaks. */
  dropReply(calls: RegExp) {
    const act = (answer: () => ApiReply): Outcome => {
      answer();
      return 'drop';
    };
    this.faults.push({ calls, times: 1, act });
  }

  /** The forge does what was asked, and its reply waits for `release`. */
  holdReply(calls: RegExp) {
    let arrive!: () => void;
    let release!: () => void;
    const reached = new Promise<void>((resolve) => (arrive = resolve));
    const released = new Promise<void>((resolve) => (release = resolve));
    const act = async (answer: () => ApiReply) => {
      const reply = answer();
      arrive();
      await released;
      return reply;
    };
    this.faults.push({ calls, times: 1, act });
    return { reached, release };
  }

  clear() {
    this.faults = [];
  }

  async around(call: ApiCall, answer: () => ApiReply): Promise<Outcome> {
    const line = `${call.method} ${call.url.pathname}`;
    const fault = this.faults.find(({ calls, times }) => times > 0 && calls.test(line));
    if (!fault) return answer();
    fault.times--;
    return fault.act(answer);
  }
}
