// Package winetest lets a test stand aside where Wine lacks something that Windows has.
package winetest

import (
	"os"
	"testing"
)

// Skip skips the test, for a reason, if it runs under e2e/wine/run. On Windows itself it does nothing.
func Skip(tb testing.TB, reason string) {
	tb.Helper()
	if os.Getenv("E2E_WINE_ROOT") != "" {
		tb.Skip("under Wine: " + reason)
	}
}
