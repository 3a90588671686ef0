package assets

import _ "embed"

// Icon is the app's icon, a PNG drawn from icon.svg.
//
//go:embed icon.png
var Icon []byte
