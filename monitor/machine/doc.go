// Package machine brings other machines' sessions into this monitor, and serves this one's to them.
//
// The near end runs `pitwall serve` through a prefix such as ssh, and the two exchange lines of JSON
// over its input and output. Only the near end asks. The far end answers, and is not trusted: all that
// it sends is bounded, cleaned and marked with its machine before anything here sees it.
//
// The source runs after all that look at this machine, and before the alerts, so Snapshot.Here is for code that
// wants only this machine's. A remote path is marked, as in "box:/srv". The source also intercepts the Ops in its
// routes, and sends there those whose argument is about another machine. The far end performs no others, and
// answers to prompts are not among them, since Claude could run `pitwall serve` itself. All that comes back passes
// through adopt, which takes a field that it does not know for one line of untrusted text. A test fails if a field
// is renamed without a new protocol number.
//
// The terminal of an ssh is found by its port, so not through a jump host or a router that changes that.
package machine
