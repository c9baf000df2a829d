// The page's engines, each with a worker that starts when it is first needed. They are
// apart so that a run which never ends, or a slow proof, holds up no other kind of work.

import { Connection } from "./connection";

/** Verifies and grades. */
export const engine = new Connection();

/** Runs, replays and steps. */
export const runEngine = new Connection();

const spare = new Connection();

/** For a question about a text: a proof, or a name's meaning. The first engine has the cache, but may be busy. */
export function queryEngine(): Connection {
  return engine.isIdle ? engine : spare;
}
