// Package idle keeps the cache of an idle session warm, or compacts the session in time.
//
// Claude Code marks a fork's request for five minutes even where the cache lasts an hour, and whether that renews
// the hour is up to the server. So what was billed is checked, and one miss stops all keeping warm in that config
// folder. A session whose responses carry no plan limits is taken to be on an API key. If its cache lasts an hour
// unasked, it may be a plan behind a proxy, and is left alone.
//
// A saving counts once the session was resumed after its cache would have gone cold. That later requests are
// cheaper after a compaction is not counted, and nor is what Claude has to read again.
package idle
