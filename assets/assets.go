// Package assets embeds the files that Pitwall ships.
package assets

import _ "embed"

// Prices is the dated price list.
//
//go:embed prices.toml
var Prices []byte
