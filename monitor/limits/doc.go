// Package limits turns readings of the plan windows into pace, forecasts and shares.
//
// Readings come from the mod or the status line, from a request that a limit refused, and from the figure that
// /usage leaves in .claude.json. They are kept for good, though after 35 days only the first and last at each whole
// percent remain. A past window's figure is its highest reading, and use after its last reading is unknown.
//
// # Where a window went
//
// The window is cut at its readings into stretches that rose by at least 2 points. The usual rate is the median,
// weighted by cost, of their points for a dollar. A stretch with no spending here, or one that rose by over twice
// that rate plus a point, has its excess put down to use elsewhere. The rest is shared by list-price cost. With a
// single reading, use elsewhere cannot be told apart.
//
// # Several machines
//
// Pitwall reads no credentials, so it takes two machines to be on one plan when their windows reset together and
// their figures never contradict each other. Two plans that happen to reset together are told apart when the
// emptier one is next used.
package limits
